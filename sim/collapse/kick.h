// The push and spin that the sweep gives a piece. Without them each freed piece just rests on the
// held ones below, and the building drops whole when the sweep ends.
#pragma once

#include "sim/collapse/building.h"
#include "sim/fields/region.h"

namespace vatbake::sim {

struct KickSettings {
  double strength = 1;             // scales both push and spin; 0 is none
  double spin = 1;                 // scales the spin alone
  std::optional<double> duration;  // s, the longest that a piece is pushed
};

[[nodiscard]] Settings settings_of(KickSettings& kick);

/// A piece is urged toward this velocity and spin until it falls. So one that is wedged is pushed
/// for longer, and one that is clear is not thrown.
struct Kick {
  Vec3 velocity{0};      // m/s, level
  Vec3 spin{0};          // rad/s
  double rise_time = 0;  // s, in which a piece that nothing holds back reaches both
  double duration = 0;   // s
  double jolt = 0;  // m/s upward, once: the first pieces hop if they are hemmed in, so that the
                    // collapse is seen to start
};

/// Each is toward the nearest way out past the pieces that are freed later. Speeds go with the root
/// of the model's size, so that a large and a small model shed their pieces equally far for their
/// size.
[[nodiscard]] std::vector<Kick> make_kicks(const Setup& setup, const ReleaseTimes& times,
                                           const KickSettings& settings);

}  // namespace vatbake::sim
