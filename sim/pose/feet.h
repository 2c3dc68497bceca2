// The node that stands feet on the ground.
#pragma once

#include "sim/pose/node.h"

namespace vatbake::sim {

struct FootPlacement {
  static constexpr NodeTraits traits{.name = "feet", .meets_ground = true};

  std::vector<std::string> feet;
  double tilt = 1;       // how far soles take the ground's slope
  double smoothing = 0;  // s, for steps in a mesh
  double lean = 1;       // how far a body with more than two feet takes the slope
};

/// The incoming animation is taken to walk on level ground, at the height of its root.
NodeReport apply(const FootPlacement& node, const Surroundings& surroundings, const Scope& scope);

[[nodiscard]] Settings settings_of(FootPlacement& node);

}  // namespace vatbake::sim
