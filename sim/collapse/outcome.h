// What came of a collapse.
#pragma once

#include "sim/fields/backdrop.h"
#include "sim/scene/event.h"
#include "sim/scene/motion.h"

namespace vatbake::sim {

struct Outcome {
  Motion motion;
  ReleaseTimes releases;
  std::vector<Event> events;
  Backdrop backdrop;
  double gravity = 0;  // m/s², as the motion shows it
  Motion thrown;       // of the projectiles that are baked
};

}  // namespace vatbake::sim
