// The push and spin that a piece gets on release. Without them each freed piece just rests on the
// held ones below, and the building drops whole when the sweep ends.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "sim/scene/body.h"
#include "sim/settings/setting.h"

namespace vatbake::sim {

struct KickSettings {
  double strength = 1;             // scales both push and spin; 0 is none
  double spin = 1;                 // scales the spin alone
  std::optional<double> duration;  // s; an instant push is spent on the first piece in the way
};

[[nodiscard]] Settings settings_of(KickSettings& kick);

struct Kick {
  Vec3 velocity{0};     // m/s
  Vec3 spin{0};         // rad/s
  double duration = 0;  // s, over which both are given
};

/// Level pushes, away from the model's vertical axis. Speeds go with the root of the model's size,
/// so that a large and a small model throw their pieces equally far for their size.
[[nodiscard]] std::vector<Kick> make_kicks(std::span<const Body> bodies,
                                           const KickSettings& settings, uint64_t seed);

}  // namespace vatbake::sim
