// A moment of a collapse that a game may mark with dust or sound.
#pragma once

#include "sim/geometry/math.h"
#include "sim/scene/made_of.h"

namespace vatbake {

enum class EventKind { release, impact, crack, trail };

/// In the order of the enumerators.
inline constexpr std::array<std::string_view, 4> event_kind_names{"release", "impact", "crack",
                                                                  "trail"};

struct Event {
  EventKind kind = EventKind::release;
  double time = 0;  // s
  Vec3 position{0};
  double strength = 0;  // of a release, the mass; of a crack, the area; otherwise the momentum
  size_t piece = 0;
  Vec3 velocity{0};  // m/s, of the piece; at an impact, just before it
  double size = 0;   // m, the piece's diameter
  MadeOf made_of = MadeOf::stone;
  Vec3 color{0.5};  // linear RGB, the piece's average
};

}  // namespace vatbake
