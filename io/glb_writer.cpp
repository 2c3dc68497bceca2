#include "io/glb_writer.h"

#include <limits>
#include <map>
#include <sstream>

#include "io/gltf_materials.h"
#include "io/json.h"

namespace vatbake::io {
namespace {

template <class T>
int add_to(std::vector<T>& list, T item) {
  list.push_back(std::move(item));
  return static_cast<int>(list.size() - 1);
}

int add_view(tinygltf::Model& gltf, std::span<const std::byte> bytes, int target) {
  std::vector<unsigned char>& data = gltf.buffers[0].data;
  tinygltf::BufferView view;
  view.buffer = 0;
  view.byteOffset = data.size();
  view.byteLength = bytes.size();
  view.target = target;
  const auto* first = reinterpret_cast<const unsigned char*>(bytes.data());
  data.insert(data.end(), first, first + bytes.size());
  data.resize((data.size() + 3) / 4 * 4);
  return add_to(gltf.bufferViews, view);
}

template <class T>
int add_accessor(tinygltf::Model& gltf, const std::vector<T>& values, int type, int component,
                 int target) {
  tinygltf::Accessor accessor;
  accessor.bufferView = add_view(gltf, std::as_bytes(std::span(values)), target);
  accessor.count = values.size();
  accessor.type = type;
  accessor.componentType = component;
  return add_to(gltf.accessors, accessor);
}

template <class Vector>
int add_attribute(tinygltf::Model& gltf, const std::vector<Vector>& values) {
  static_assert(TINYGLTF_TYPE_VEC2 == 2 && TINYGLTF_TYPE_VEC4 == 4);
  return add_accessor(gltf, values, static_cast<int>(Vector::dimensions()),
                      TINYGLTF_COMPONENT_TYPE_FLOAT, TINYGLTF_TARGET_ARRAY_BUFFER);
}

int add_positions(tinygltf::Model& gltf, const std::vector<Vec3>& positions) {
  const int index = add_attribute(gltf, std::vector<Vec3f>(positions.begin(), positions.end()));
  const Box3 box = bounds_of(positions);
  const Vec3f low(box.min);
  const Vec3f high(box.max);
  gltf.accessors.back().minValues = {low.x, low.y, low.z};
  gltf.accessors.back().maxValues = {high.x, high.y, high.z};
  return index;
}

template <class Index>
int add_indices(tinygltf::Model& gltf, const Mesh& mesh, int component) {
  std::vector<Index> indices;
  for (const Triangle& triangle : mesh.triangles) {
    for (const uint32_t corner : triangle.corners) indices.push_back(static_cast<Index>(corner));
  }
  return add_accessor(gltf, indices, TINYGLTF_TYPE_SCALAR, component,
                      TINYGLTF_TARGET_ELEMENT_ARRAY_BUFFER);
}

tinygltf::Primitive add_primitive(tinygltf::Model& gltf, const Mesh& mesh) {
  tinygltf::Primitive primitive;
  primitive.mode = TINYGLTF_MODE_TRIANGLES;
  primitive.indices =
      mesh.positions.size() < std::numeric_limits<uint16_t>::max()
          ? add_indices<uint16_t>(gltf, mesh, TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT)
          : add_indices<uint32_t>(gltf, mesh, TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT);
  auto& attributes = primitive.attributes;
  attributes["POSITION"] = add_positions(gltf, mesh.positions);
  attributes["NORMAL"] = add_attribute(gltf, mesh.normals);
  if (!mesh.tangents.empty()) attributes["TANGENT"] = add_attribute(gltf, mesh.tangents);
  for (size_t i = 0; i < mesh.uv_sets.size(); ++i) {
    attributes[fmt::format("TEXCOORD_{}", i)] = add_attribute(gltf, mesh.uv_sets[i]);
  }
  for (size_t i = 0; i < mesh.color_sets.size(); ++i) {
    attributes[fmt::format("COLOR_{}", i)] = add_attribute(gltf, mesh.color_sets[i]);
  }
  return primitive;
}

void add_mesh(tinygltf::Model& gltf, const Mesh& mesh, const UsedPalette& used) {
  tinygltf::Mesh out;
  for (const Mesh& part : split_by_material(mesh)) {
    out.primitives.push_back(add_primitive(gltf, part));
    out.primitives.back().material = static_cast<int>(used.new_index[part.triangles[0].material]);
  }
  gltf.meshes.push_back(std::move(out));
}

void add_node(tinygltf::Model& gltf, const Node& node) {
  tinygltf::Node out;
  out.name = valid_utf8(node.name);  // tinygltf writes a node with no fields as null
  if (node.local != Mat4()) {
    for (size_t i = 0; i < 16; ++i) out.matrix.push_back(node.local.x[i / 4][i % 4]);
  }
  if (node.mesh) {
    out.mesh = static_cast<int>(*node.mesh);
    gltf.meshes[*node.mesh].name = out.name;
  }
  const int index = add_to(gltf.nodes, std::move(out));
  (node.parent ? gltf.nodes[*node.parent].children : gltf.scenes[0].nodes).push_back(index);
}

}  // namespace

Bytes encode_glb(const Model& model) {
  const UsedPalette used = used_palette(model);
  tinygltf::Model gltf = gltf_materials(used.palette);
  gltf.asset.generator = "vatbake";
  gltf.buffers.resize(1);
  gltf.scenes.resize(1);
  gltf.defaultScene = 0;
  for (const Mesh& mesh : model.meshes) add_mesh(gltf, mesh, used);
  for (const Node& node : model.nodes) add_node(gltf, node);
  for (const Image& image : used.palette.images) {
    tinygltf::Image& out = gltf.images.emplace_back();
    out.name = valid_utf8(image.name);
    out.mimeType = image.mime_type;
    out.bufferView = add_view(gltf, std::as_bytes(std::span(image.bytes)), 0);
  }
  std::ostringstream stream;
  tinygltf::TinyGLTF().WriteGltfSceneToStream(&gltf, stream, false, true);
  return std::move(stream).str();
}

}  // namespace vatbake::io
