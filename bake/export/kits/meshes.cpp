#include "bake/export/kits/meshes.h"

#include <fmt/core.h>

#include <set>

#include "sim/core/names.h"
#include "sim/fracture/shell/weld.h"

namespace vatbake::bake {
namespace {

constexpr double steps_across = 4096;   // the model, at least
constexpr double steps_a_piece = 16;    // across the radius of the smallest
constexpr double coarsest_step = 1e-3;  // m; past this, decals would sink into their walls
constexpr std::string_view lod_prefix = "reduced_";

/// The main model without its vertices, which is enough to tell the materials that it uses.
Model bare_model(const Bake& bake) {
  return model_of({{"", {.triangles = bake.mesh.triangles}}}, bake.palette);
}

Model lod_model(const Lod& lod, const Bake& bake, const Model& main, const std::string& name) {
  const UsedPalette used = used_palette(bare_model(bake));
  Model model = model_of({{name, lod.mesh}}, {used_palette(main).palette.materials});
  for (Triangle& triangle : model.meshes[0].triangles)
    triangle.material = used.new_index[triangle.material];
  for (Material& material : model.palette.materials) {
    material.maps.clear();
    material.other_json = Material().other_json;
  }
  return model;
}

/// LODs take their materials from the main mesh once `adapt` has named them.
template <class Adapt>
ModelSet adapted_others(const Bake& bake, const std::string& name, Adapt adapt) {
  ModelSet models;
  for (size_t i = 0; i < bake.more_meshes.size(); ++i) {
    const std::string role = fmt::format("mesh_{}", i + 1);
    Model model = bake.more_meshes[i];
    model.nodes[0].name = name + mesh_suffix(role);
    models[role] = adapt(std::move(model));
  }
  for (size_t i = 0; i < bake.lods.size(); ++i) {
    const std::string role = lod_role(i);
    models[role] =
        adapt(lod_model(bake.lods[i], bake, adapt(bare_model(bake)), name + mesh_suffix(role)));
  }
  if (!bake.rubble.mesh.triangles.empty())
    models["rubble"] = adapt(rubble_model(bake, name + mesh_suffix("rubble"), HullNames::unreal));
  return models;
}

}  // namespace

std::string identifier(const std::string& name) {
  std::string id = name;
  for (char& c : id) {
    if (!(c >= '0' && c <= '9') && !(c >= 'a' && c <= 'z') && !(c >= 'A' && c <= 'Z')) c = '_';
  }
  const bool is_ascii = std::ranges::all_of(name, [](unsigned char c) { return c < 128; });
  return is_ascii && !id.empty() ? id : id + io::hash_of(name).substr(5, 6);
}

std::string lod_role(size_t index) {
  return fmt::format("{}{}", lod_prefix, index + 1);
}

std::string mesh_suffix(const std::string& role) {
  if (role.starts_with(lod_prefix)) return "_lod" + role.substr(lod_prefix.size());
  return role == "mesh" ? "" : "_" + role;
}

Model rubble_model(const Bake& bake, const std::string& name, HullNames names) {
  std::vector<Part> parts{{name, bake.rubble.mesh}};
  for (Mesh hull : bake.rubble.hulls) {
    // A material of their own would be one more slot in an engine.
    for (Triangle& triangle : hull.triangles)
      triangle.material = bake.rubble.mesh.triangles[0].material;
    hull.uv_sets.assign(bake.rubble.mesh.uv_sets.size(),
                        std::vector(hull.positions.size(), Vec2f(0)));
    parts.push_back({names == HullNames::unreal
                         ? fmt::format("UCX_{}_{:02}", name, parts.size() - 1)
                         : fmt::format("Hull{:02}-{}colonly", parts.size() - 1,
                                       names == HullNames::godot4 ? "conv" : ""),
                     std::move(hull)});
  }
  return model_of(std::move(parts), bake.palette);
}

Model main_model(const Bake& bake, const std::string& name) {
  std::vector<Part> whole;  // a list in braces would hold a second copy of the mesh
  whole.push_back({name, bake.mesh});
  return model_of(std::move(whole), bake.palette);
}

ModelSet other_models(const Bake& bake, const std::string& name) {
  return adapted_others(bake, name, [](Model model) { return model; });
}

ModelSet models_of(const Bake& bake, const std::string& name) {
  ModelSet models = other_models(bake, name);
  models["mesh"] = main_model(bake, name);
  return models;
}

Model engine_model(Model model) {
  UsedPalette used = used_palette(model);
  for (Mesh& mesh : model.meshes) {
    for (Triangle& triangle : mesh.triangles) triangle.material = used.new_index[triangle.material];
  }
  model.palette = std::move(used.palette);
  for (Node& node : model.nodes) node.name = identifier(node.name);
  std::set<std::string> taken;  // engines merge slots of one name, in any case
  for (Material& material : model.palette.materials) {
    material.name = identifier(material.name);
    while (!taken.insert(lower_case(material.name)).second) material.name += '_';
  }
  return model;
}

ModelSet engine_models(const Bake& bake, const std::string& name) {
  ModelSet models = adapted_others(bake, identifier(name), engine_model);
  models["mesh"] = engine_model(main_model(bake, identifier(name)));
  return models;
}

std::vector<size_t> shared_primitives(const Lod& lod, const Bake& bake) {
  const std::vector<uint32_t> main = materials_of(bake.mesh);
  std::vector<size_t> primitives;
  for (const uint32_t material : materials_of(lod.mesh))
    primitives.push_back(static_cast<size_t>(std::ranges::find(main, material) - main.begin()));
  return primitives;
}

io::Quantization quantization_of(const Bake& bake) {
  const Manifest& manifest = bake.manifest;
  io::Quantization quantization{.exact_uv_sets = {manifest.lookup_uv}};
  if (manifest.mode == Mode::bone) quantization.exact_uv_sets.push_back(manifest.lookup_uv + 1);
  // Each side of a seam has its own column, and they would carry a moved vertex apart.
  if (manifest.mode == Mode::vertex) return quantization;
  double step =
      std::min(longest_side(bounds_of(bake.mesh.positions)) / steps_across, coarsest_step);
  for (const Outline& outline :
       manifest.mode == Mode::rigid ? outlines_of(bake) : std::vector<Outline>())
    step = std::min(step, outline.radius / steps_a_piece);
  if (step > 0) quantization.position_step = std::ldexp(1.0, std::ilogb(step));
  return quantization;
}

double rounding_error(const Bake& bake, const io::Quantization& quantization) {
  if (quantization.position_step == 0) return 0;
  return largest_scale(bake) * (quantization.position_step * std::sqrt(3.0) / 2 +
                                sim::speck_size(bounds_of(bake.mesh.positions)));
}

io::Bytes compressed_glb(Model model, const io::Quantization& quantization) {
  if (quantization.position_step > 0) {
    std::vector<Vec3>& positions = model.meshes[0].positions;
    const std::vector<uint32_t> same = sim::weld(positions, sim::speck_size(bounds_of(positions)));
    for (size_t i = 0; i < same.size(); ++i) positions[i] = positions[same[i]];
  }
  return io::encode_compressed_glb(std::move(model), quantization);
}

}  // namespace vatbake::bake
