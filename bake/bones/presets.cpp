#include "bake/bones/presets.h"

#include <fmt/core.h>

#include "sim/core/names.h"

namespace vatbake::bake {
namespace {

constexpr double vrm_rate = 60;  // frames a second, which its per-frame numbers are tuned for

sim::Collider collider_of(const io::SpringCollider& source, const sim::Rig& rig, size_t index) {
  const Vec3& scale = rig.rest_world[source.node].scale;
  sim::Collider collider{.name = fmt::format("vrm_{}", index),
                         .bone = rig.names[source.node],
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
      .bones = {rig.names[joint.node]},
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
  node.colliders.clear();
  for (const size_t index : joint.colliders) node.colliders.push_back(fmt::format("vrm_{}", index));
  node.space = joint.center ? sim::Space::bone : sim::Space::world;
  if (joint.center) node.space_bone = rig.names[*joint.center];
  return node;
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
    graph.surroundings.colliders.push_back(collider_of(springs.colliders[i], rig, i));
  for (const io::SpringJoint& joint : springs.joints) {
    if (!joint.tail && rig.children[joint.node].empty() && rig.skin[joint.node].isEmpty()) continue;
    graph.nodes.push_back({.kind = dynamics_of(joint, rig),
                           .name = rig.names[joint.node],
                           .where = "the VRM's spring bones"});
  }
}

std::vector<std::string> likely_chains(const sim::Rig& rig) {
  const std::vector<std::string> words{"*tail*",  "*hair*",    "*braid*", "*ear",     "*ear?*",
                                       "*chain*", "*rope*",    "*cape*",  "*cloak*",  "*skirt*",
                                       "*strap*", "*ribbon*",  "*scarf*", "*tassel*", "*antenna*",
                                       "*beard*", "*tentacle*"};
  const std::vector<std::string> lookalikes{"*forearm*", "*rear*",   "*gear*",
                                            "*spear*",   "*detail*", "*heart*"};
  std::vector<bool> is_taken(rig.names.size());
  std::vector<std::string> chains;
  for (size_t root = 0; root < rig.names.size(); ++root) {
    const std::string name = lower_case(rig.names[root]);
    if (is_taken[root] || !rig.is_bone[root] || !matches_any(words, name) ||
        matches_any(lookalikes, name))
      continue;
    size_t tip = root;
    while (rig.children[tip].size() == 1) is_taken[tip = rig.children[tip][0]] = true;
    if (rig.children[tip].empty()) chains.push_back(rig.names[root] + ":" + rig.names[tip]);
  }
  return chains;
}

std::string proposed_nodes(const io::Path& model, Notes& notes) {
  io::Inputs inputs;
  const io::ModelFile file = io::read_model(model, {}, inputs, notes);
  if (!file.springs.joints.empty())
    return "\n# The model's own spring bones become nodes, so none is proposed.\n";
  std::string text;
  for (const std::string& chain : likely_chains(sim::rig_of(file.model))) {
    text += fmt::format(
        "\n[[node]]\nkind = \"dynamics\"\nchain = {}\nspring.frequency = {{root = 3, tip = "
        "2}}\ngravity_scale = 0\n",
        to_toml({.text = chain}));
  }
  return text.empty()
             ? "\n# No bone is named like a tail, hair or a strap. `vatbake inspect` lists them.\n"
             : "\n# Proposed from the bones' names." + text;
}

}  // namespace vatbake::bake
