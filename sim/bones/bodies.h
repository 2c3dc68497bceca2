// Turns a dynamics node's settings into bodies and shapes for the bones of one rig.
#pragma once

#include "sim/bones/settings.h"
#include "sim/pose/scope.h"

namespace vatbake::sim {

/// A collider, on its bone.
struct Mount {
  std::optional<size_t> bone;
  Shape shape;  // in the bone's axes
};

struct Strand {
  std::vector<size_t> bones;
  std::vector<Link> links;
  std::vector<Transform> boxes;  // take a unit cube to each link's box, in its bone's axes
  std::vector<double> places;    // of each link, from 0 at the root to 1 at the tip
  std::vector<Mount> mounts;
};

[[nodiscard]] inline double at(const Along<double>& along, double place) {
  return mix(along.root, along.tip, place);
}

/// A mirrored collider gives two.
[[nodiscard]] std::vector<Mount> mounts_of(const Collider& collider, const Rig& rig);

/// In the order in which they must be solved.
[[nodiscard]] std::vector<Strand> strands_of(const Dynamics& node,
                                             std::span<const Collider> colliders,
                                             const Scope& scope);

}  // namespace vatbake::sim
