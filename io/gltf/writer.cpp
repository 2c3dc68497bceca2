#include "io/gltf/writer.h"

#include <limits>
#include <map>
#include <sstream>

#include "io/files/json.h"
#include "io/gltf/animation.h"
#include "io/gltf/file.h"
#include "io/gltf/materials.h"

namespace vatbake::io {
namespace {

/// The buffer is kept from tinygltf, which would make two more copies of it.
struct GlbDraft : tinygltf::Model {
  Bytes binary;
};

template <class T>
int add_to(std::vector<T>& list, T item) {
  list.push_back(std::move(item));
  return static_cast<int>(list.size() - 1);
}

int add_view(GlbDraft& gltf, std::span<const std::byte> bytes, int target) {
  Bytes& data = gltf.binary;
  tinygltf::BufferView view;
  view.buffer = 0;
  view.byteOffset = data.size();
  view.byteLength = bytes.size();
  view.target = target;
  data.append(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  data.resize((data.size() + 3) / 4 * 4);
  return add_to(gltf.bufferViews, view);
}

template <class T>
int add_accessor(GlbDraft& gltf, const std::vector<T>& values, int type, int component,
                 int target) {
  tinygltf::Accessor accessor;
  accessor.bufferView = add_view(gltf, std::as_bytes(std::span(values)), target);
  accessor.count = values.size();
  accessor.type = type;
  accessor.componentType = component;
  return add_to(gltf.accessors, accessor);
}

template <class Vector>
int add_attribute(GlbDraft& gltf, const std::vector<Vector>& values) {
  static_assert(TINYGLTF_TYPE_VEC2 == 2 && TINYGLTF_TYPE_VEC4 == 4);
  return add_accessor(gltf, values, static_cast<int>(Vector::dimensions()),
                      TINYGLTF_COMPONENT_TYPE_FLOAT, TINYGLTF_TARGET_ARRAY_BUFFER);
}

/// The triangles of a mesh that have one material.
struct Subset {
  std::vector<uint32_t> vertices;  // of the mesh, in order of first use
  std::vector<uint32_t> indices;   // into those, three a triangle

  /// One attribute at a time, as a copy of a whole large mesh would set the bake's peak of memory.
  template <class Stored, class Vector>
  [[nodiscard]] std::vector<Stored> pick(const std::vector<Vector>& values) const {
    std::vector<Stored> picked;
    picked.reserve(vertices.size());
    for (const uint32_t vertex : vertices) picked.emplace_back(values[vertex]);
    return picked;
  }
};

/// By material.
std::map<uint32_t, Subset> subsets_of(const Mesh& mesh) {
  std::map<uint32_t, Subset> subsets;
  for (const auto& [corners, material] : mesh.triangles) {
    std::vector<uint32_t>& indices = subsets[material].indices;
    indices.insert(indices.end(), corners.begin(), corners.end());
  }
  std::vector<uint32_t> places(mesh.positions.size());  // one counts only if `vertices` agrees
  for (auto& [material, subset] : subsets) {
    for (uint32_t& index : subset.indices) {
      uint32_t& place = places[index];
      if (place >= subset.vertices.size() || subset.vertices[place] != index)
        place = static_cast<uint32_t>(add_to(subset.vertices, index));
      index = place;
    }
  }
  return subsets;
}

int add_positions(GlbDraft& gltf, const std::vector<Vec3f>& positions) {
  const int index = add_attribute(gltf, positions);
  Imath::Box3f box;
  for (const Vec3f& position : positions) box.extendBy(position);
  gltf.accessors.back().minValues = {box.min.x, box.min.y, box.min.z};
  gltf.accessors.back().maxValues = {box.max.x, box.max.y, box.max.z};
  return index;
}

int add_indices(GlbDraft& gltf, const Subset& subset) {
  const auto add = [&](const auto& indices, int component) {
    return add_accessor(gltf, indices, TINYGLTF_TYPE_SCALAR, component,
                        TINYGLTF_TARGET_ELEMENT_ARRAY_BUFFER);
  };
  return subset.vertices.size() < std::numeric_limits<uint16_t>::max()
             ? add(std::vector<uint16_t>(subset.indices.begin(), subset.indices.end()),
                   TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT)
             : add(subset.indices, TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT);
}

tinygltf::Primitive add_primitive(GlbDraft& gltf, const Mesh& mesh, const Subset& subset) {
  const auto add = [&]<class Vector>(const std::vector<Vector>& values) {
    return add_attribute(gltf, subset.pick<Vector>(values));
  };
  tinygltf::Primitive primitive;
  primitive.mode = TINYGLTF_MODE_TRIANGLES;
  primitive.indices = add_indices(gltf, subset);
  auto& attributes = primitive.attributes;
  attributes["POSITION"] = add_positions(gltf, subset.pick<Vec3f>(mesh.positions));
  attributes["NORMAL"] = add(mesh.normals);
  if (!mesh.tangents.empty()) attributes["TANGENT"] = add(mesh.tangents);
  for (size_t i = 0; i < mesh.uv_sets.size(); ++i)
    attributes[fmt::format("TEXCOORD_{}", i)] = add(mesh.uv_sets[i]);
  for (size_t i = 0; i < mesh.color_sets.size(); ++i)
    attributes[fmt::format("COLOR_{}", i)] = add(mesh.color_sets[i]);
  for (size_t i = 0; i < mesh.joint_sets.size(); ++i) {
    attributes[fmt::format("JOINTS_{}", i)] =
        add_accessor(gltf, subset.pick<Imath::V4s>(mesh.joint_sets[i]), TINYGLTF_TYPE_VEC4,
                     TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT, TINYGLTF_TARGET_ARRAY_BUFFER);
    attributes[fmt::format("WEIGHTS_{}", i)] = add(mesh.weight_sets[i]);
  }
  for (size_t i = 0; i < mesh.morph_offsets.size(); ++i) {
    primitive.targets.push_back(
        {{"POSITION", add_positions(gltf, subset.pick<Vec3f>(mesh.morph_offsets[i]))},
         {"NORMAL", add(mesh.morph_normals[i])}});
  }
  return primitive;
}

void add_mesh(GlbDraft& gltf, const Mesh& mesh, const UsedPalette& used) {
  tinygltf::Mesh out;
  for (const auto& [material, subset] : subsets_of(mesh)) {
    out.primitives.push_back(add_primitive(gltf, mesh, subset));
    out.primitives.back().material = static_cast<int>(used.new_index[material]);
  }
  tinygltf::Value::Array names;
  for (const std::string& name : mesh.morph_names) names.emplace_back(valid_utf8(name));
  if (!names.empty())
    out.extras = tinygltf::Value(tinygltf::Value::Object{{"targetNames", tinygltf::Value(names)}});
  gltf.meshes.push_back(std::move(out));
}

void add_skin(GlbDraft& gltf, const Skin& skin) {
  tinygltf::Skin out;
  out.joints.assign(skin.joints.begin(), skin.joints.end());
  std::vector<Imath::M44f> matrices;
  for (const Mat4& matrix : skin.inverse_binds) matrices.emplace_back(matrix)[3][3] = 1;
  out.inverseBindMatrices =
      add_accessor(gltf, matrices, TINYGLTF_TYPE_MAT4, TINYGLTF_COMPONENT_TYPE_FLOAT, 0);
  gltf.skins.push_back(std::move(out));
}

/// Tracks with the same times share them.
void add_clip(GlbDraft& gltf, const Clip& clip) {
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
void add_node(GlbDraft& gltf, const Node& node, const std::optional<Transform>& factors) {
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

/// A little more than the meshes take in a file, as their positions are doubles here.
size_t bytes_in(std::span<const Mesh> meshes) {
  size_t sum = 0;
  for (const Mesh& mesh : meshes) {
    sum += std::span(mesh.triangles).size_bytes();
    for_each_attribute(mesh, [&](const auto& values) { sum += std::span(values).size_bytes(); });
  }
  return sum;
}

/// `meshes` have the triangles of the model's own, and stand in for them.
Bytes glb_of(const Model& model, std::span<const Mesh> meshes) {
  const UsedPalette used = used_palette(model);
  GlbDraft gltf{gltf_materials(used.palette)};
  gltf.binary.reserve(bytes_in(meshes));
  gltf.asset.generator = "vatbake";
  gltf.buffers.resize(1);
  gltf.scenes.resize(1);
  gltf.defaultScene = 0;
  for (const Mesh& mesh : meshes) add_mesh(gltf, mesh, used);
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
  nlohmann::json json = nlohmann::json::parse(split_chunks(stream.view()).json);
  json["buffers"][0]["byteLength"] = gltf.binary.size();
  return join_chunks(json.dump(), std::move(gltf.binary));
}

}  // namespace

Bytes encode_glb(const Model& model) {
  return glb_of(model, model.meshes);
}

Bytes encode_glb(const std::string& name, const Mesh& mesh, const Palette& palette) {
  return glb_of(model_of({{name, {.triangles = mesh.triangles}}}, palette), std::span(&mesh, 1));
}

}  // namespace vatbake::io
