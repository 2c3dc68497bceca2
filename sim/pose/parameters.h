// Named values over time: given or measured, and then shaped.
#pragma once

#include "sim/pose/scope.h"

namespace vatbake::sim {

enum class Measure {
  none,
  speed,
  forward_acceleration,
  sideways_acceleration,
  vertical_speed,
  slope,
  drop_height
};

/// The steps apply in the order of the fields.
struct Parameter {
  std::string name;
  std::optional<Signal> value;  // with a measure, the path; by default the root's
  Measure measure = Measure::none;
  Curve curve;
  Curve falling_curve;   // replaces `curve` while the input falls
  double smoothing = 0;  // s of lag
  double noise = 0;
  double noise_frequency = 1;  // Hz
};

[[nodiscard]] Series evaluate(const Parameter& parameter, const Scope& scope);

/// Follows the values about `lag` seconds behind, with no kink and no overshoot.
[[nodiscard]] std::vector<Vec3> smoothed(std::vector<Vec3> values, double lag, const Take& take);

}  // namespace vatbake::sim
