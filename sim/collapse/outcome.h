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
  Motion thrown;                   // of the projectiles that are baked
  std::vector<size_t> stage_ends;  // the last frame of each stage of damage, before it is retimed
};

}  // namespace vatbake::sim
