// Joins chains into the groups that are solved together, and says what each must stay out of.
#pragma once

#include "sim/bones/bodies.h"

namespace vatbake::sim {

/// One chain, or several that are linked or that collide with each other. Each list runs through
/// them in turn.
struct ChainGroup {
  std::vector<size_t> bones;
  std::vector<double> places;
  std::vector<Link> links;
  std::vector<AttachedShape> shapes;
  Couplings couplings;
};

/// One shape, or two for a mirrored collider.
[[nodiscard]] std::vector<AttachedShape> attached_shapes_of(const Collider& collider,
                                                            const Rig& rig);

/// In the order in which they must be solved.
[[nodiscard]] std::vector<ChainGroup> groups_of(const Dynamics& node,
                                                const Surroundings& surroundings,
                                                const Scope& scope);

/// A shape where its carrier puts it. The carrier's scale does not count.
[[nodiscard]] inline Shape carried(const Shape& shape, const Transform& carrier) {
  return {shape.kind,
          {carrier.move + rotate(carrier.turn, shape.frame.move), carrier.turn * shape.frame.turn},
          rotate(carrier.turn, shape.along),
          shape.radius,
          shape.keeps_in};
}

}  // namespace vatbake::sim
