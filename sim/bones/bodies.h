// Turns a dynamics node's settings into bodies and shapes for the bones of one rig.
#pragma once

#include "sim/bones/settings.h"
#include "sim/pose/scope.h"

namespace vatbake::sim {

/// A collider's shape, and the bone that carries it.
struct AttachedShape {
  std::optional<size_t> bone;
  Shape shape;  // in the bone's axes
};

/// Bones that are solved together: a chain, or one single bone.
struct BoneChain {
  std::vector<size_t> bones;
  std::vector<Link> links;
  std::vector<Transform> boxes;  // take a unit cube to each link's box, in its bone's axes
  std::vector<double> places;    // of each link, from 0 at the root to 1 at the tip
  std::vector<AttachedShape> shapes;
};

[[nodiscard]] inline double at(const Along<double>& along, double place) {
  return mix(along.root, along.tip, place);
}

/// One shape, or two for a mirrored collider.
[[nodiscard]] std::vector<AttachedShape> attached_shapes_of(const Collider& collider,
                                                            const Rig& rig);

/// The node's chains and single bones, in the order in which they must be solved.
[[nodiscard]] std::vector<BoneChain> chains_of(const Dynamics& node,
                                               std::span<const Collider> colliders,
                                               const Scope& scope);

}  // namespace vatbake::sim
