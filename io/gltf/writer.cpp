#include "io/gltf/writer.h"

#include <limits>
#include <map>
#include <sstream>

#include "io/files/json.h"
#include "io/gltf/animation.h"
#include "io/gltf/materials.h"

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

void add_weights(tinygltf::Model& gltf, const Mesh& mesh, tinygltf::Primitive& primitive) {
  for (size_t i = 0; i < mesh.joint_sets.size(); ++i) {
    const std::vector<Imath::V4s> joints(mesh.joint_sets[i].begin(), mesh.joint_sets[i].end());
    primitive.attributes[fmt::format("JOINTS_{}", i)] =
        add_accessor(gltf, joints, TINYGLTF_TYPE_VEC4, TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT,
                     TINYGLTF_TARGET_ARRAY_BUFFER);
    primitive.attributes[fmt::format("WEIGHTS_{}", i)] = add_attribute(gltf, mesh.weight_sets[i]);
  }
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
  add_weights(gltf, mesh, primitive);
  for (size_t i = 0; i < mesh.morph_offsets.size(); ++i) {
    const std::vector<Vec3f>& offsets = mesh.morph_offsets[i];
    primitive.targets.push_back(
        {{"POSITION", add_positions(gltf, {offsets.begin(), offsets.end()})},
         {"NORMAL", add_attribute(gltf, mesh.morph_normals[i])}});
  }
  return primitive;
}

void add_mesh(tinygltf::Model& gltf, const Mesh& mesh, const UsedPalette& used) {
  tinygltf::Mesh out;
  for (const Mesh& part : split_by_material(mesh)) {
    out.primitives.push_back(add_primitive(gltf, part));
    out.primitives.back().material = static_cast<int>(used.new_index[part.triangles[0].material]);
  }
  tinygltf::Value::Array names;
  for (const std::string& name : mesh.morph_names) names.emplace_back(valid_utf8(name));
  if (!names.empty())
    out.extras = tinygltf::Value(tinygltf::Value::Object{{"targetNames", tinygltf::Value(names)}});
  gltf.meshes.push_back(std::move(out));
}

void add_skin(tinygltf::Model& gltf, const Skin& skin) {
  tinygltf::Skin out;
  out.joints.assign(skin.joints.begin(), skin.joints.end());
  std::vector<Imath::M44f> matrices;
  for (const Mat4& matrix : skin.inverse_binds) matrices.emplace_back(matrix)[3][3] = 1;
  out.inverseBindMatrices =
      add_accessor(gltf, matrices, TINYGLTF_TYPE_MAT4, TINYGLTF_COMPONENT_TYPE_FLOAT, 0);
  gltf.skins.push_back(std::move(out));
}

/// Tracks with the same times share them.
void add_clip(tinygltf::Model& gltf, const Clip& clip) {
  tinygltf::Animation out;
  out.name = valid_utf8(clip.name);
  std::map<std::vector<float>, int> inputs;
  for (const Track& track : clip.tracks) {
    const auto [input, is_new] = inputs.try_emplace(track.times);
    if (is_new) {
      input->second =
          add_accessor(gltf, track.times, TINYGLTF_TYPE_SCALAR, TINYGLTF_COMPONENT_TYPE_FLOAT, 0);
      gltf.accessors.back().minValues = {track.times[0]};
      gltf.accessors.back().maxValues = {track.times.back()};
    }
    const bool is_morph = track.property == Property::morph;
    tinygltf::AnimationSampler sampler;
    sampler.input = input->second;
    sampler.output = add_accessor(gltf, track.values,
                                  is_morph ? TINYGLTF_TYPE_SCALAR : static_cast<int>(track.width()),
                                  TINYGLTF_COMPONENT_TYPE_FLOAT, 0);
    gltf.accessors.back().count /= is_morph ? 1 : track.width();
    sampler.interpolation = interpolation_names[static_cast<size_t>(track.interpolation)];
    tinygltf::AnimationChannel& channel = out.channels.emplace_back();
    channel.sampler = add_to(out.samplers, sampler);
    channel.target_node = static_cast<int>(track.node);
    channel.target_path = path_names[static_cast<size_t>(track.property)];
  }
  gltf.animations.push_back(std::move(out));
}

/// A node that is animated may not have a matrix.
void add_node(tinygltf::Model& gltf, const Node& node, const std::optional<Transform>& factors) {
  tinygltf::Node out;
  out.name = valid_utf8(node.name);  // tinygltf writes a node with no fields as null
  if (node.local != Mat4() && factors) {
    const auto& [move, turn, scale] = *factors;
    out.translation = {move.x, move.y, move.z};
    out.rotation = {turn.v.x, turn.v.y, turn.v.z, turn.r};
    out.scale = {scale.x, scale.y, scale.z};
  } else if (node.local != Mat4()) {
    for (size_t i = 0; i < 16; ++i) out.matrix.push_back(node.local.x[i / 4][i % 4]);
  }
  if (node.skin) out.skin = static_cast<int>(*node.skin);
  if (node.mesh) {
    out.mesh = static_cast<int>(*node.mesh);
    gltf.meshes[*node.mesh].name = out.name;
    std::vector<double>& shared = gltf.meshes[*node.mesh].weights;
    if (shared.empty()) shared = node.morph_weights;
    if (shared != node.morph_weights) out.weights = node.morph_weights;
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
  const Pose rest = rest_pose(model);
  for (size_t i = 0; i < rest.size(); ++i)
    add_node(gltf, model.nodes[i], model.clips.empty() ? std::nullopt : std::optional(rest[i]));
  for (const Skin& skin : model.skins) add_skin(gltf, skin);
  for (const Clip& clip : model.clips) add_clip(gltf, clip);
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
