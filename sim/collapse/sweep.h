// Frees each piece when a moving box or a growing sphere reaches it, and kicks it.
#pragma once

#include "sim/collapse/force.h"
#include "sim/collapse/kick.h"

namespace vatbake::sim {

struct SweepSettings {
  SweepDirection direction = SweepDirection::down;
  double start = 0;                // s
  std::optional<double> duration;  // s; longer makes the building peel, shorter makes it drop
  std::vector<SweepBox> boxes;
  std::vector<SweepSphere> spheres;
  double jitter = 0;  // s
  KickSettings kick;
};

/// Whether there is any box or sphere.
[[nodiscard]] bool is_on(const SweepSettings& sweep);

/// How long the box of `direction` takes, in a clip of that many seconds.
[[nodiscard]] double sweep_seconds(const SweepSettings& sweep, double clip_seconds);

[[nodiscard]] Settings settings_of(SweepSettings& sweep);
[[nodiscard]] std::unique_ptr<Force> make_force(const SweepSettings& sweep, const Setup& setup,
                                                Notes& notes);

}  // namespace vatbake::sim
