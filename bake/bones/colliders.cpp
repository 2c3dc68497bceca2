#include "bake/bones/colliders.h"

#include <set>

#include "sim/core/names.h"

namespace vatbake::bake {
namespace {

constexpr sim::SkinFit skin_fit{.cover = 0.97};

/// Whether `look_up` fails for lack of a bone. The real run reports any other error.
template <class LookUp>
bool lacks_bone(LookUp look_up) {
  try {
    static_cast<void>(look_up());
  } catch (const sim::MissingBone&) {
    return true;
  } catch (const Error&) {
  }
  return false;
}

/// Returns whether any bone is left.
bool drop_missing_bones(sim::Dynamics& node, const sim::Rig& rig,
                        std::vector<std::string>& left_out) {
  const size_t before = left_out.size();
  for (std::vector<std::string>* list : {&node.chains, &node.bones}) {
    std::erase_if(*list, [&](const std::string& text) {
      if (!lacks_bone([&] { return find_chains(rig, text); })) return false;
      left_out.push_back(text);
      return true;
    });
  }
  return left_out.size() == before || !node.chains.empty() || !node.bones.empty();
}

/// Nodes may name a collider that has been left out.
void forget_colliders(Graph& graph, std::span<const std::string> gone) {
  std::vector<std::string> kept;
  for (const JobCollider& collider : graph.colliders) kept.push_back(collider.name);
  for (GraphNode& node : graph.nodes) {
    auto* dynamics = std::get_if<sim::Dynamics>(&node.kind);
    if (dynamics == nullptr) continue;
    std::erase_if(dynamics->colliders, [&](const std::string& pattern) {
      const auto fits = [&](const std::string& name) { return matches(pattern, name); };
      return pattern != "*" && std::ranges::any_of(gone, fits) && std::ranges::none_of(kept, fits);
    });
  }
}

/// The dynamics nodes whose names stand among the colliders of a node.
std::vector<const GraphNode*> nodes_as_colliders(const Graph& graph) {
  std::set<std::string> wanted;
  for (const GraphNode& node : graph.nodes) {
    if (const auto* dynamics = std::get_if<sim::Dynamics>(&node.kind))
      wanted.insert(dynamics->colliders.begin(), dynamics->colliders.end());
  }
  for (const JobCollider& collider : graph.colliders) wanted.erase(collider.name);
  std::vector<const GraphNode*> nodes;
  for (const GraphNode& node : graph.nodes) {
    if (wanted.contains(node.name)) nodes.push_back(&node);
  }
  return nodes;
}

void add_capsules(const std::set<size_t>& bones, const std::string& name, sim::ShapeOrigin origin,
                  sim::Surroundings& surroundings) {
  const size_t before = surroundings.fitted.size();
  for (const auto& [bone, from, to, radius] : surroundings.skin) {
    if (bones.contains(bone))
      surroundings.fitted.push_back(
          {bone, {sim::ShapeKind::capsule, {from}, to - from, radius}, name, origin});
  }
  if (surroundings.fitted.size() == before)
    throw Error(Fault::usage,
                "the collider \"{}\" has no skin to be fitted to. Give a shape and a radius.",
                name);
}

/// Every bone that does not swing, at or below the collider's own.
std::set<size_t> body_bones(const JobCollider& collider, const Graph& graph, const sim::Rig& rig) {
  std::set<size_t> bones;
  const std::vector<size_t> tops =
      collider.bone.empty() ? std::vector<size_t>() : find_bones(rig, std::span(&collider.bone, 1));
  for (size_t bone = 0; bone < rig.names.size(); ++bone) {
    if (tops.empty() ||
        std::ranges::any_of(tops, [&](size_t top) { return is_within(rig, bone, top); }))
      bones.insert(bone);
  }
  for (const GraphNode& node : graph.nodes) {
    for (const size_t bone : swinging_bones(node, rig)) bones.erase(bone);
  }
  return bones;
}

}  // namespace

std::vector<size_t> swinging_bones(const GraphNode& node, const sim::Rig& rig) {
  std::vector<size_t> bones;
  const auto* dynamics = std::get_if<sim::Dynamics>(&node.kind);
  sim::Take unused;
  const sim::Parameters none;
  for (int side = 0; dynamics != nullptr && side < (node.mirror ? 2 : 1); ++side) {
    const sim::Scope scope{rig, unused, none, 0, side == 1};
    std::ranges::copy(blaming(node.where, [&] { return simulated_bones(*dynamics, scope); }),
                      std::back_inserter(bones));
  }
  return bones;
}

void drop_missing(Graph& graph, const sim::Rig& rig, Notes& notes) {
  std::vector<std::string> left_out;  // bones
  std::vector<std::string> gone;      // colliders and nodes
  std::erase_if(graph.colliders, [&](const JobCollider& collider) {
    if (!collider.is_optional || collider.bone.empty() ||
        !lacks_bone([&] { return find_bone(rig, collider.bone); }))
      return false;
    left_out.push_back(collider.bone);
    gone.push_back(collider.name);
    return true;
  });
  for (GraphNode& node : graph.nodes) {
    auto* dynamics = std::get_if<sim::Dynamics>(&node.kind);
    if (!node.is_optional || dynamics == nullptr || drop_missing_bones(*dynamics, rig, left_out))
      continue;
    gone.push_back(node.name);
    node.number = 0;
  }
  std::erase_if(graph.nodes, [](const GraphNode& node) { return node.number == 0; });
  forget_colliders(graph, gone);
  if (!left_out.empty())
    notes.info(
        "left_out",
        fmt::format("Left out what is optional, and the model lacks: {}.", some_of(left_out)),
        left_out.size());
}

void place_colliders(Graph& graph, const sim::Rig& rig) {
  sim::Surroundings& surroundings = graph.surroundings;
  const std::vector<const GraphNode*> named = nodes_as_colliders(graph);
  if (!named.empty() || std::ranges::any_of(graph.colliders, &JobCollider::is_fitted))
    surroundings.skin = fit_capsules(rig, skin_fit);
  for (const JobCollider& collider : graph.colliders) {
    if (collider.fit == ColliderFit::skin) {
      add_capsules(body_bones(collider, graph, rig), collider.name, sim::ShapeOrigin::skin,
                   surroundings);
    } else if (collider.fit == ColliderFit::ground) {
      const sim::Ground& ground = surroundings.ground;
      surroundings.fitted.push_back({std::nullopt,
                                     {sim::ShapeKind::plane, {ground.origin}, ground.normal},
                                     collider.name,
                                     sim::ShapeOrigin::ground});
    } else {
      surroundings.colliders.push_back(collider);
    }
  }
  for (const GraphNode* node : named) {
    const std::vector<size_t> bones = swinging_bones(*node, rig);
    add_capsules({bones.begin(), bones.end()}, node->name, sim::ShapeOrigin::chain, surroundings);
  }
}

}  // namespace vatbake::bake
