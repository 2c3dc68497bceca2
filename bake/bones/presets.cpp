#include "bake/bones/presets.h"

#include <fmt/core.h>

#include "sim/core/names.h"
#include "sim/pose/humanoid.h"

namespace vatbake::bake {
namespace {

constexpr double vrm_rate = 60;  // frames a second, which its per-frame numbers are tuned for

/// Its name if that matches no other node, and else its number.
std::string reference_to(size_t node, const sim::Rig& rig) {
  const auto is_match = [&](const std::string& name) { return matches(rig.names[node], name); };
  return std::ranges::count_if(rig.names, is_match) == 1 ? rig.names[node]
                                                         : sim::numbered_bone(node);
}

sim::Collider collider_of(const io::SpringCollider& source, const sim::Rig& rig, size_t index) {
  const Vec3& scale = rig.rest_world[source.node].scale;
  sim::Collider collider{.name = fmt::format("vrm_{}", index),
                         .bone = reference_to(source.node, rig),
                         .position = source.offset * scale,
                         .normal = source.normal.value_or(Vec3(0, 1, 0)),
                         .radius = source.radius * std::abs(scale.x),
                         .keeps_in = source.keeps_in};
  if (source.normal) collider.kind = sim::ShapeKind::plane;
  if (source.tail) {
    collider.kind = sim::ShapeKind::capsule;
    collider.end = *source.tail * scale;
  }
  return collider;
}

/// VRM simulates a joint as a point mass. This gives the rigid body that swings in the same way.
sim::Dynamics dynamics_of(const io::SpringJoint& joint, const sim::Rig& rig) {
  sim::Dynamics node{
      .bones = {reference_to(joint.node, rig)},
      .tip = joint.tail ? seen_from(rig, joint.node, *joint.tail) : tip_of(rig, joint.node)};
  const double length = std::max(node.tip->length(), 1e-4 * rig.size);
  node.box = {Vec3(0.2, 1, 0.2) * length};
  node.cone = {150 * degree};
  node.angular_spring = {{std::sqrt(vrm_rate * std::max(joint.stiffness, 0.0) / length) / (2 * pi)},
                         {0.05}};
  node.damping = {-vrm_rate * std::log(1 - std::clamp(joint.drag, 0.0, 0.99))};
  node.gravity_scale = {0};
  node.force = sim::constant(joint.gravity * (vrm_rate * 2 / 3));
  node.wind = {6};  // its springs are far stiffer than real hair
  node.radius = {joint.radius * std::abs(rig.rest_world[joint.node].scale.x)};
  node.keeps_skin_radius = true;
  node.colliders.clear();
  for (const size_t index : joint.colliders) node.colliders.push_back(fmt::format("vrm_{}", index));
  node.space = joint.center ? sim::Space::bone : sim::Space::world;
  if (joint.center) node.space_bone = reference_to(*joint.center, rig);
  return node;
}

/// The feel that a bone's name suggests, or nothing. A word must match whole or in the plural, so
/// that a forearm is no ear.
std::string_view feel_named(const std::string& name) {
  const std::array<std::pair<std::string_view, std::vector<std::string>>, 5> feels{{
      {"hair",
       {"hair*", "fronthair", "backhair", "sidehair", "ponytail", "pigtail", "twintail", "pony",
        "braid", "beard", "mane", "cape", "cloak", "skirt", "strap", "ribbon", "scarf", "tassel"}},
      {"chain", {"*chain", "rope", "earring", "necklace", "pendant", "flail"}},
      {"ear", {"ear", "antenna", "antennae"}},
      {"tail", {"tail", "tentacle"}},
      {"armour", {"armour", "armor", "plate", "pauldron", "tasset"}},
  }};
  for (const auto& [feel, patterns] : feels) {
    for (const std::string& word : sim::words_of(name)) {
      const std::string singular = word.ends_with('s') ? word.substr(0, word.size() - 1) : word;
      if (matches_any(patterns, singular)) return feel;
    }
  }
  return {};
}

}  // namespace

GraphNode tail_node(const std::string& chain) {
  sim::Dynamics tail{.chains = {chain},
                     .cone = {60 * degree},
                     .angular_spring = {{3, 2}, {0.45}},
                     .gravity_scale = {0}};
  return {.kind = tail, .name = chain, .where = "--chain " + chain};
}

void add_springs(const io::Springs& springs, const sim::Rig& rig, Graph& graph) {
  for (size_t i = 0; i < springs.colliders.size(); ++i)
    graph.colliders.push_back({collider_of(springs.colliders[i], rig, i)});
  for (const io::SpringJoint& joint : springs.joints) {
    if (!joint.tail && rig.children[joint.node].empty() && rig.skin[joint.node].isEmpty()) continue;
    sim::Dynamics node = dynamics_of(joint, rig);
    for (const JobCollider& collider : graph.colliders) {
      if (collider.is_fitted()) node.colliders.push_back(collider.name);
    }
    graph.nodes.push_back(
        {.kind = node, .name = rig.names[joint.node], .where = "the VRM's spring bones"});
  }
}

std::vector<LikelyChain> likely_chains(const sim::Rig& rig) {
  std::vector<bool> is_taken(rig.names.size());
  std::vector<LikelyChain> chains;
  for (size_t root = 0; root < rig.names.size(); ++root) {
    const std::string_view feel = feel_named(rig.names[root]);
    if (is_taken[root] || !rig.is_bone[root] || feel.empty()) continue;
    size_t tip = root;
    bool has_skin = !rig.skin[root].isEmpty() || rig.model->meshes.empty();
    while (rig.children[tip].size() == 1) {
      is_taken[tip = rig.children[tip][0]] = true;
      has_skin = has_skin || !rig.skin[tip].isEmpty();
    }
    if (rig.children[tip].empty() && has_skin)
      chains.push_back({rig.names[root], rig.names[root] + ":" + rig.names[tip], feel});
  }
  return chains;
}

std::string proposed_nodes(const io::Path& model, Notes& notes) {
  io::Inputs inputs;
  const io::ModelFile file = io::read_model(model, {}, inputs, notes);
  const sim::Rig rig = sim::rig_of(file.model);
  std::string nodes;
  for (const auto& [root, chain, feel] : likely_chains(rig)) {
    nodes += fmt::format("\n[[node]]\nname = {}\nchain = {}\nfeel = \"{}\"\n",
                         to_toml({.text = root}), to_toml({.text = chain}), feel);
  }
  if (nodes.empty() && file.springs.joints.empty())
    return "\n# No bone is named like a tail, hair or a strap. `vatbake inspect` lists them.\n";
  std::string text = "\n# What swings stays out of these. Their shapes are found for you.\n";
  if (!file.model.meshes.empty()) text += "[[collider]]\nname = \"body\"\nfit = \"skin\"\n\n";
  text += "[[collider]]\nname = \"ground\"\nfit = \"ground\"\n";
  return file.springs.joints.empty()
             ? text + "\n# Proposed from the bones' names." + nodes
             : text + "\n# The model's own spring bones become nodes, so none is proposed.\n";
}

}  // namespace vatbake::bake
