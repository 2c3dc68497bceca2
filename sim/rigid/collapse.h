// Simulates a collapse: frees each piece at its time, kicks it, and records where everything goes.
#pragma once

#include "sim/rigid/controls.h"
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

  Controls controls;
  uint64_t seed = 1;
  std::vector<Substance> substances;  // one a piece
  std::vector<bool> is_pinned;        // likewise
  double ground_level = 0;            // m
  std::vector<Body> colliders;
  Motion collider_motion;  // about their centres of mass, a frame for each of the clip's; it holds
                           // its end
  bool wants_events = false;
  std::function<bool(const Motion&)> is_over;  // ends it early; may be empty
};

struct Outcome {
  Motion motion;
  ReleaseTimes releases;  // as they came about
  std::vector<Event> events;
};

/// `physics.substeps`, or enough that gravity and impacts move a piece little within one.
[[nodiscard]] int substeps_for(const Collapse& collapse);

/// Pivots are the centres of mass. The result does not depend on the number of threads.
[[nodiscard]] Outcome simulate(const Collapse& collapse, const Progress& progress);

}  // namespace vatbake::sim
