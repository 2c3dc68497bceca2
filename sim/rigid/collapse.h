// Simulates a collapse: frees each piece at its time, kicks it, and records where everything goes.
#pragma once

#include "sim/rigid/kick.h"
#include "sim/rigid/sweep.h"
#include "sim/rigid/world.h"
#include "sim/scene/notes.h"

namespace vatbake::sim {

struct Collapse {
  std::vector<Body> bodies;
  ReleaseTimes releases;
  std::vector<Kick> kicks;

  std::optional<Floor> floor;
  PhysicsSettings physics;
  size_t frames = 0;
  double fps = 30;
};

/// `physics.substeps`, or enough that gravity and impacts move a piece little within one.
[[nodiscard]] int substeps_for(const Collapse& collapse);

/// Pivots are the centres of mass. The result does not depend on the number of threads.
[[nodiscard]] Motion simulate(const Collapse& collapse, const Progress& progress);

}  // namespace vatbake::sim
