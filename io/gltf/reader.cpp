#include "io/gltf/reader.h"

#include <cmath>
#include <map>
#include <numeric>

#include "io/files/json.h"
#include "io/gltf/animation.h"
#include "io/gltf/file.h"
#include "io/gltf/materials.h"
#include "io/gltf/vrm.h"
#include "sim/core/limits.h"

namespace vatbake::io {
namespace {

template <class Vector>
std::vector<Vector> attribute(const tinygltf::Model& gltf, const tinygltf::Primitive& primitive,
                              const std::string& name) {
  const auto entry = primitive.attributes.find(name);
  if (entry == primitive.attributes.end()) return {};
  return read_accessor(gltf, entry->second).as<Vector>();
}

template <class Vector>
std::vector<std::vector<Vector>> attribute_sets(const tinygltf::Model& gltf,
                                                const tinygltf::Primitive& primitive,
                                                std::string_view name) {
  std::vector<std::vector<Vector>> sets;
  while (true) {
    auto set = attribute<Vector>(gltf, primitive, fmt::format("{}_{}", name, sets.size()));
    if (set.empty()) return sets;
    sets.push_back(std::move(set));
  }
}

std::vector<Triangle> read_triangles(const tinygltf::Model& gltf,
                                     const tinygltf::Primitive& primitive, size_t vertices,
                                     uint32_t material) {
  std::vector<double> indices(vertices);
  std::iota(indices.begin(), indices.end(), 0);
  if (primitive.indices >= 0) indices = read_accessor(gltf, primitive.indices).values;
  for (const double index : indices) {
    if (!(index >= 0 && index <= UINT32_MAX) || index != std::floor(index))
      throw damaged("a vertex index is negative or not whole");
  }
  const size_t step = primitive.mode == TINYGLTF_MODE_TRIANGLES ? 3 : 1;
  std::vector<Triangle> triangles;
  for (size_t i = 0; i + 2 < indices.size(); i += step) {
    std::array at{primitive.mode == TINYGLTF_MODE_TRIANGLE_FAN ? 0 : i, i + 1, i + 2};
    if (primitive.mode == TINYGLTF_MODE_TRIANGLE_STRIP && i % 2 == 1) std::swap(at[1], at[2]);
    Triangle& triangle = triangles.emplace_back(Triangle{.material = material});
    for (size_t k = 0; k < 3; ++k) triangle.corners[k] = static_cast<uint32_t>(indices[at[k]]);
  }
  return triangles;
}

void read_morphs(const tinygltf::Model& gltf, const tinygltf::Mesh& source,
                 const tinygltf::Primitive& primitive, Mesh& mesh) {
  for (const std::map<std::string, int>& target : primitive.targets) {
    const auto read = [&](const char* name) {
      return target.contains(name) ? read_accessor(gltf, target.at(name)).as<Vec3f>()
                                   : std::vector(mesh.positions.size(), Vec3f(0));
    };
    mesh.morph_offsets.push_back(read("POSITION"));
    mesh.morph_normals.push_back(read("NORMAL"));
    const size_t index = mesh.morph_names.size();
    const tinygltf::Value names =
        source.extras.Has("targetNames") ? source.extras.Get("targetNames") : tinygltf::Value();
    mesh.morph_names.push_back(index < names.ArrayLen()
                                   ? names.Get(static_cast<int>(index)).Get<std::string>()
                                   : fmt::format("morph_{}", index));
  }
}

/// Primitives with no material get one past the file's last.
Mesh read_mesh(const tinygltf::Model& gltf, const tinygltf::Mesh& source, Import& import) {
  Mesh whole;
  for (const tinygltf::Primitive& primitive : source.primitives) {
    Mesh mesh{attribute<Vec3>(gltf, primitive, "POSITION")};
    if (primitive.mode < TINYGLTF_MODE_TRIANGLES || mesh.positions.empty()) {
      ++import.skipped_lines;
      continue;
    }
    if (primitive.material >= 0) checked_at(gltf.materials, primitive.material, "material");
    const auto material = primitive.material >= 0 ? static_cast<uint32_t>(primitive.material)
                                                  : static_cast<uint32_t>(gltf.materials.size());
    mesh.normals = attribute<Vec3f>(gltf, primitive, "NORMAL");
    mesh.tangents = attribute<Vec4f>(gltf, primitive, "TANGENT");
    mesh.uv_sets = attribute_sets<Vec2f>(gltf, primitive, "TEXCOORD");
    mesh.color_sets = attribute_sets<Vec4f>(gltf, primitive, "COLOR");
    mesh.joint_sets = attribute_sets<Vec4f>(gltf, primitive, "JOINTS");
    mesh.weight_sets = attribute_sets<Vec4f>(gltf, primitive, "WEIGHTS");
    read_morphs(gltf, source, primitive, mesh);
    mesh.triangles = read_triangles(gltf, primitive, mesh.positions.size(), material);
    import.add_to_topology(std::as_bytes(std::span(mesh.triangles)));
    append(whole, import.sound_mesh(std::move(mesh)));
  }
  return whole;
}

Transform factors_in(std::span<const double> move, std::span<const double> turn,
                     std::span<const double> scale) {
  return {move.size() == 3 ? Vec3(move[0], move[1], move[2]) : Vec3(0),
          turn.size() == 4 ? Quat(turn[3], turn[0], turn[1], turn[2]).normalized() : Quat(),
          scale.size() == 3 ? Vec3(scale[0], scale[1], scale[2]) : Vec3(1)};
}

Node read_node(const tinygltf::Node& source, std::optional<size_t> parent) {
  Node node{source.name, parent};
  if (source.matrix.size() == 16) {  // glTF's columns are Imath's rows
    for (size_t i = 0; i < 16; ++i) node.local.x[i / 4][i % 4] = source.matrix[i];
  } else {
    node.factors = factors_in(source.translation, source.rotation, source.scale);
    node.local = node.factors->matrix();
  }
  return node;
}

/// Turns the last node's EXT_mesh_gpu_instancing copies into its children.
void add_instances(const tinygltf::Model& gltf, const tinygltf::Value& attributes, Model& model) {
  const auto read = [&](const char* name) {
    return attributes.Has(name) ? read_accessor(gltf, attributes.Get(name).GetNumberAsInt())
                                : Numbers();
  };
  const Numbers moves = read("TRANSLATION");
  const Numbers turns = read("ROTATION");
  const Numbers scales = read("SCALE");
  const size_t parent = model.nodes.size() - 1;
  const std::optional<size_t> mesh = std::exchange(model.nodes[parent].mesh, std::nullopt);
  for (size_t i = 0; i < std::max({moves.count(), turns.count(), scales.count()}); ++i) {
    const auto element = [&](const Numbers& numbers) {
      return i < numbers.count()
                 ? std::span(numbers.values).subspan(i * numbers.width, numbers.width)
                 : std::span<const double>();
    };
    model.nodes.push_back({fmt::format("{}_{}", model.nodes[parent].name, i), parent,
                           factors_in(element(moves), element(turns), element(scales)).matrix(),
                           mesh});
  }
}

std::vector<int> root_nodes(const tinygltf::Model& gltf) {
  if (!gltf.scenes.empty()) {
    return checked_at(gltf.scenes, std::max(gltf.defaultScene, 0), "scene").nodes;
  }
  std::vector<int> roots(gltf.nodes.size());
  std::iota(roots.begin(), roots.end(), 0);
  for (const tinygltf::Node& node : gltf.nodes) {
    for (const int child : node.children) checked_at(roots, child, "node") = -1;
  }
  std::erase(roots, -1);
  return roots;
}

NodeIndices add_nodes(const tinygltf::Model& gltf, Import& import, Model& model) {
  struct Pending {
    int index;
    std::optional<size_t> parent;
    size_t depth;
  };
  std::vector<Pending> stack;
  const auto push = [&](const std::vector<int>& nodes, std::optional<size_t> parent, size_t depth) {
    for (auto node = nodes.rbegin(); node != nodes.rend(); ++node)
      stack.push_back({*node, parent, depth});
  };
  NodeIndices indices(gltf.nodes.size());
  std::map<int, size_t> mesh_of;
  push(root_nodes(gltf), std::nullopt, 1);
  while (!stack.empty()) {
    const auto [index, parent, depth] = stack.back();
    stack.pop_back();
    enforce(depth_limit, depth);
    if (std::exchange(checked_at(indices, index, "node"), model.nodes.size()))
      throw damaged("its nodes do not form a tree");
    const tinygltf::Node& source = gltf.nodes[static_cast<size_t>(index)];
    push(source.children, model.nodes.size(), depth + 1);
    Node& node = model.nodes.emplace_back(read_node(source, parent));
    if (source.mesh < 0) continue;
    const tinygltf::Mesh& mesh = checked_at(gltf.meshes, source.mesh, "mesh");
    const auto [entry, is_new] = mesh_of.try_emplace(source.mesh, model.meshes.size());
    if (is_new) model.meshes.push_back(read_mesh(gltf, mesh, import));
    node.mesh = entry->second;
    node.morph_weights = source.weights.empty() ? mesh.weights : source.weights;
    if (node.name.empty()) node.name = mesh.name;
    if (const auto copies = source.extensions.find("EXT_mesh_gpu_instancing");
        copies != source.extensions.end() && copies->second.Has("attributes")) {
      add_instances(gltf, copies->second.Get("attributes"), model);
    }
  }
  return indices;
}

/// Of the extensions that a file may use without requiring them, those that change its shape.
void note_unsupported(const nlohmann::json& json, Import& import) {
  for (const nlohmann::json& name : list_in(json, "extensionsUsed")) {
    if (name == "KHR_node_visibility" || name == "KHR_interactivity" || name == "MSFT_lod" ||
        name == "VRMC_vrm_animation")
      import.unsupported.insert("the effect of " + name.get<std::string>());
  }
}

}  // namespace

ModelFile read_gltf(Import& import) {
  return reporting_json_faults([&] {
    const GltfFile gltf = load_gltf(import);
    ModelFile file{.format = "glTF 2.0", .space = {1.0, "+y"}};
    const NodeIndices& indices = file.origin.nodes = add_nodes(gltf.model, import, file.model);
    read_skins(gltf.model, indices, file.model);
    read_clips(gltf, indices, import, file.model);
    file.springs = read_springs(gltf.json, indices, file.model);
    file.constraints = read_constraints(gltf.json, indices, file.model);
    file.model.palette = read_palette(gltf, import);
    file.model.palette.materials.push_back({.name = "default"});
    note_unsupported(gltf.json, import);
    return file;
  });
}

}  // namespace vatbake::io
