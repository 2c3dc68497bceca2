// Turns a dynamics node's settings into bodies for the bones of one rig.
#pragma once

#include "sim/bones/settings.h"
#include "sim/pose/scope.h"

namespace vatbake::sim {

/// A chain, or one single bone.
struct BoneChain {
  std::vector<size_t> bones;
  std::vector<double> places;  // of each link, from 0 at the root to 1 at the tip
  std::vector<Link> links;
  std::vector<Transform> boxes;  // take a unit cube to each link's box, in its bone's axes
};

[[nodiscard]] inline double at(const Along<double>& along, double place) {
  return mix(along.root, along.tip, place);
}

/// Every bone that the node moves.
[[nodiscard]] std::vector<size_t> simulated_bones(const Dynamics& node, const Scope& scope);

/// The node's chains and single bones, in the order in which they must be solved.
[[nodiscard]] std::vector<BoneChain> chains_of(const Dynamics& node, const Scope& scope);

}  // namespace vatbake::sim
