// Two-bone IK, and feet that are placed with it.
#pragma once

#include "sim/pose/ground.h"
#include "sim/pose/scope.h"

namespace vatbake::sim {

struct TwoBoneIk {
  std::string bone;  // the hand or foot; its parent and that one's bend
  Signal target = constant(Vec3(0));
  std::optional<Signal> pole;  // toward which the knee points; by default as it comes in
  double softness = 0.002;     // the share of its length over which it eases into full reach
};

struct FootPlacement {
  std::vector<std::string> feet;
  double tilt = 1;       // how far soles take the ground's slope
  double smoothing = 0;  // s, for steps in a mesh
};

void apply(const TwoBoneIk& node, const Scope& scope);

/// The incoming animation is taken to walk on level ground, at the height of its root.
void apply(const FootPlacement& node, const Ground& ground, const Scope& scope);

}  // namespace vatbake::sim
