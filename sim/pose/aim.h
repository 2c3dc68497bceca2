// The node that follows a target with a few poses.
#pragma once

#include "sim/pose/layers.h"
#include "sim/pose/node.h"

namespace vatbake::sim {

/// Yaw is to the character's left, and pitch is up.
struct Aim {
  static constexpr NodeTraits traits{"aim"};

  std::vector<Sample> poses;  // at their yaw and pitch in degrees; the reference is nearest 0
  std::string bone;           // from which the target is seen
  Signal target = constant(Vec3(0));
  Vec2 limit{pi / 2, pi / 3};  // rad, each way
  double smoothing = 0.15;     // s
  std::vector<std::string> mask;
  std::vector<std::string> turn_bones;  // share the angles that the poses do not reach

  bool steers = false;
  double turn_speed = pi;  // rad/s
  double speed = 1.5;      // m/s
  Vec2 distance{1, 6};     // m; it backs away from a steep target within x, and chases one past y

  std::optional<Signal> yaw;  // degrees; with either of these, the target is not used
  std::optional<Signal> pitch;
};

void apply(const Aim& node, const Scope& scope);

[[nodiscard]] Settings settings_of(Aim& node);

}  // namespace vatbake::sim
