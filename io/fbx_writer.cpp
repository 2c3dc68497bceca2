#include "io/fbx_writer.h"

#include "io/fbx/geometry.h"
#include "io/fbx/materials.h"

namespace vatbake::io {
namespace {

constexpr double centimetres = 100;  // in a metre

fbx::Id add_node(fbx::Document& document, const Node& node) {
  const fbx::Object object = document.add("Model", "Model", node.name, node.mesh ? "Mesh" : "Null");
  object.record.add("Version", 232);
  fbx::Record& properties = object.record.add("Properties70");
  fbx::set_int(properties, "DefaultAttributeIndex", 0);
  fbx::set_enum(properties, "InheritType", 1);
  return object.id;
}

}  // namespace

Bytes encode_fbx(const Model& model) {
  fbx::Document document;
  const UsedPalette used = used_palette(model);
  const std::vector<fbx::Id> materials = fbx::add_materials(document, used.palette);
  for (const Part& part : parts_of(model)) {
    const fbx::Id node = add_node(document, {.name = part.name, .mesh = 0});
    document.connect(node, fbx::scene_root);
    document.connect(fbx::add_geometry(document, part.name, part.mesh, centimetres), node);
    for (const uint32_t material : fbx::material_slots(part.mesh))
      document.connect(materials[used.new_index[material]], node);
  }
  return std::move(document).encode(30);
}

}  // namespace vatbake::io
