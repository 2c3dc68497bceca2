#include "sim/cloth/select.h"

#include "sim/core/error.h"
#include "sim/core/names.h"

namespace vatbake::sim {
namespace {

bool is_named_as_cloth(const std::string& name) {
  static const std::array<std::string, 11> cloth{"*cape*",   "*cloak*",   "*skirt*", "*flag*",
                                                 "*banner*", "*curtain*", "*scarf*", "*sail*",
                                                 "*cloth",   "cloth_*",   "*dress"};
  static const std::array<std::string, 4> others{"*pole*", "*scape*", "*stone*", "*skirting*"};
  return matches_any(cloth, lower_case(name)) && !matches_any(others, lower_case(name));
}

template <class Test>
std::vector<size_t> mesh_nodes_where(const Model& model, Test test) {
  std::vector<size_t> nodes;
  for (size_t i = 0; i < model.nodes.size(); ++i) {
    if (model.nodes[i].mesh && test(i)) nodes.push_back(i);
  }
  return nodes;
}

std::vector<std::string> names_at(const Model& model, std::span<const size_t> nodes) {
  std::vector<std::string> names;
  for (const size_t node : nodes) names.push_back(model.nodes[node].name);
  return names;
}

/// Gives the node that has those of this one's triangles whose materials match, if there are any.
std::optional<size_t> split_off(Model& model, size_t node, const std::string& pattern) {
  const Mesh mesh = model.meshes[model.nodes[node].mesh.value()];
  std::vector<Triangle> cloth;
  std::vector<Triangle> rest;
  for (const Triangle& triangle : mesh.triangles)
    (matches(pattern, model.palette.materials[triangle.material].name) ? cloth : rest)
        .push_back(triangle);
  if (cloth.empty()) return std::nullopt;
  if (rest.empty()) return node;
  model.nodes.push_back(
      {.name = model.nodes[node].name + "_" + model.palette.materials[cloth[0].material].name,
       .parent = node,
       .mesh = model.meshes.size(),
       .skin = model.nodes[node].skin,
       .morph_weights = model.nodes[node].morph_weights});
  model.meshes.push_back(with_triangles(mesh, std::move(cloth)));
  model.nodes[node].mesh = model.meshes.size();
  model.meshes.push_back(with_triangles(mesh, std::move(rest)));
  return model.nodes.size() - 1;
}

std::vector<size_t> named_cloth(Model& model, const std::string& pattern) {
  std::vector<size_t> nodes =
      mesh_nodes_where(model, [&](size_t i) { return matches(pattern, model.nodes[i].name); });
  if (!nodes.empty()) return nodes;
  const std::vector<size_t> all = mesh_nodes_where(model, [](size_t) { return true; });
  for (const size_t node : all) {
    if (const auto part = split_off(model, node, pattern)) nodes.push_back(*part);
  }
  if (!nodes.empty()) return nodes;
  std::vector<std::string> known = names_at(model, all);
  for (const Material& material : model.palette.materials) known.push_back(material.name);
  throw Error(Fault::usage, "there is no mesh or material \"{}\".{}", pattern,
              did_you_mean(pattern, known));
}

std::vector<size_t> guessed_cloth(const Model& model, Notes& notes) {
  std::vector<size_t> all = mesh_nodes_where(model, [](size_t) { return true; });
  if (all.empty()) throw Error(Fault::input, "has no mesh. Export it with its cloth.");
  if (all.size() == 1) return all;
  std::vector<size_t> nodes =
      mesh_nodes_where(model, [&](size_t i) { return is_named_as_cloth(model.nodes[i].name); });
  if (nodes.empty()) {
    throw Error(Fault::usage, "it is not clear which mesh is the cloth. Set meshes to one of {}.",
                some_of(names_at(model, all)));
  }
  notes.info("chose_cloth",
             fmt::format("Taking {} as the cloth. Set meshes to pick another.",
                         some_of(names_at(model, nodes))),
             nodes.size());
  return nodes;
}

}  // namespace

std::vector<size_t> select_cloth(Model& model, const GarmentSettings& settings, Notes& notes) {
  std::vector<size_t> nodes;
  if (settings.meshes.empty()) nodes = guessed_cloth(model, notes);
  for (const std::string& pattern : settings.meshes) {
    for (const size_t node : named_cloth(model, pattern)) {
      if (std::ranges::count(nodes, node) == 0) nodes.push_back(node);
    }
  }
  for (const size_t node : nodes) {
    model.meshes.push_back(Mesh(model.meshes[model.nodes[node].mesh.value()]));
    model.nodes[node].mesh = model.meshes.size() - 1;
  }
  return nodes;
}

std::vector<size_t> select_body(const Model& model, std::span<const size_t> cloth,
                                const GarmentSettings& settings, Notes& notes) {
  check_patterns("collide.meshes", settings.body_meshes, node_names(model), notes);
  const std::vector<bool> is_in_hand = at_or_below(model, [](const std::string& name) {
    return matches("*hand*", lower_case(name)) || matches("*weapon*", lower_case(name));
  });
  return mesh_nodes_where(model, [&](size_t i) {
    const Node& node = model.nodes[i];
    if (std::ranges::count(cloth, i) > 0) return false;
    if (!settings.body_meshes.empty()) return matches_any(settings.body_meshes, node.name);
    const bool is_held =
        !model.skins.empty() && !node.skin && node.parent && is_in_hand[*node.parent];
    return !is_held && !node.is_hidden;
  });
}

}  // namespace vatbake::sim
