#include "io/fbx/writer.h"

#include "io/fbx/animation.h"
#include "io/fbx/deformers.h"
#include "io/fbx/geometry.h"
#include "io/fbx/materials.h"
#include "io/image/picture.h"
#include "sim/scene/deform.h"

namespace vatbake::io {
namespace {

constexpr double centimetres = 100;  // in a metre

fbx::Id add_node(fbx::Document& document, const std::string& name, const std::string& kind,
                 const Transform& local, fbx::Id parent) {
  const fbx::Object object = document.add("Model", "Model", name, kind);
  object.record.add("Version", 232);
  fbx::Record& properties = object.record.add("Properties70");
  fbx::set_vector(properties, "Lcl Translation", "Lcl Translation", local.move);
  fbx::set_vector(properties, "Lcl Rotation", "Lcl Rotation", fbx::euler_degrees(local.turn));
  fbx::set_vector(properties, "Lcl Scaling", "Lcl Scaling", local.scale);
  fbx::set_int(properties, "DefaultAttributeIndex", 0);
  fbx::set_enum(properties, "InheritType", 1);
  document.connect(object.id, parent);
  if (kind != "Mesh") {
    const fbx::Object attribute = document.add("NodeAttribute", "NodeAttribute", name, kind);
    attribute.record.add("TypeFlags", kind == "Null" ? "Null" : "Skeleton");
    document.connect(attribute.id, object.id);
  }
  return object.id;
}

/// The joints, and what hangs from them with no mesh. With no skin, a rig is all its animated
/// nodes.
std::vector<bool> bones_of(const Model& model) {
  std::vector<bool> is_bone(model.nodes.size());
  for (const Skin& skin : model.skins) {
    for (const size_t joint : skin.joints) is_bone[joint] = true;
  }
  for (size_t i = 0; i < is_bone.size(); ++i) {
    const Node& node = model.nodes[i];
    is_bone[i] = !node.mesh &&
                 (is_bone[i] || model.meshes.empty() || (node.parent && is_bone[*node.parent]));
  }
  return is_bone;
}

fbx::Targets add_nodes(fbx::Document& document, const Model& model) {
  const Pose rest = rest_pose(model);
  const std::vector<bool> is_bone = bones_of(model);
  std::vector<bool> is_parent(model.nodes.size());
  for (const Node& node : model.nodes) {
    if (node.parent) is_parent[*node.parent] = true;
  }
  for (const Skin& skin : model.skins) {
    for (const size_t joint : skin.joints) is_parent[joint] = true;
  }
  fbx::Targets targets{.morphs = std::vector<std::vector<fbx::Id>>(model.nodes.size())};
  for (size_t i = 0; i < model.nodes.size(); ++i) {
    const Node& node = model.nodes[i];
    const bool is_file_root =
        i == 0 && node.name == "RootNode" && node.local == Mat4() && !node.mesh;
    const std::string kind = node.mesh && !node.skin ? "Mesh" : "Null";
    targets.nodes.push_back(
        is_file_root || (node.skin && !is_parent[i])
            ? fbx::scene_root
            : add_node(document, node.name, is_bone[i] ? "LimbNode" : kind, rest[i],
                       node.parent ? targets.nodes[*node.parent] : fbx::scene_root));
  }
  return targets;
}

}  // namespace

Bytes encode_fbx(Model model, FbxReader reader, double fps) {
  const bool is_for_editor = reader == FbxReader::editor;
  for (Mesh& mesh : model.meshes) {
    for (auto& set : mesh.color_sets) {
      if (is_for_editor) std::ranges::transform(set, set.begin(), to_srgb);
    }
  }
  rescale(model, centimetres);
  fbx::Document document;
  const UsedPalette used = used_palette(model);
  const std::vector<fbx::Id> materials = fbx::add_materials(document, used.palette, is_for_editor);
  const std::vector<Mat4> world = world_transforms(model);
  fbx::Targets targets = add_nodes(document, model);
  for (size_t i = 0; i < model.nodes.size(); ++i) {
    const Node& node = model.nodes[i];
    if (!node.mesh) continue;
    // In FBX a skinned mesh's node moves it too, so it gets one that stays at the origin.
    const fbx::Id owner =
        node.skin ? add_node(document, node.name, "Mesh", {}, fbx::scene_root) : targets.nodes[i];
    const Mat4 to_bind = node.skin ? bind_shape(model.skins[*node.skin], world) : Mat4();
    const Mesh mesh = transformed(model.meshes[*node.mesh], to_bind);
    const fbx::Id geometry = fbx::add_geometry(document, node.name, mesh);
    document.connect(geometry, owner);
    for (const uint32_t material : fbx::material_slots(mesh))
      document.connect(materials[used.new_index[material]], owner);
    targets.morphs[i] = fbx::add_morphs(document, mesh, node.morph_weights, geometry);
    if (!node.skin) continue;
    Skin skin = model.skins[*node.skin];
    for (Mat4& matrix : skin.inverse_binds) matrix = to_bind.inverse() * matrix;
    fbx::add_skin(document, mesh, skin, targets.nodes, owner, geometry);
  }
  fbx::add_clips(document, model, targets, fps);
  return std::move(document).encode(
      fps, {std::string(fbx::own_creator) + (is_for_editor ? " for Blender" : "")});
}

}  // namespace vatbake::io
