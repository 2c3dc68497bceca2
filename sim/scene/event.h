// A moment of a collapse that a game may mark with dust or sound.
#pragma once

#include "sim/geometry/math.h"

namespace vatbake {

enum class EventKind { release, impact };

struct Event {
  EventKind kind = EventKind::release;
  double time = 0;  // s
  Vec3 position{0};
  double strength = 0;  // of a release, the mass; of an impact, the momentum
  size_t piece = 0;
};

}  // namespace vatbake
