// What nodes report about their work, for the log, `verify` and previews.
#pragma once

#include <string>

#include "sim/geometry/math.h"

namespace vatbake::sim {

/// Where and when a solve went wrong.
struct Incident {
  std::string bone;      // empty if nothing did
  std::string collider;  // empty if none had a part in it
  double time = 0;       // s
};

/// Each figure is the worst in the motion that was baked. The pre-roll does not count.
struct SolveReport {
  double stretch = 0;      // the joints' gaps together, as a share of the chain's length
  double limit_error = 0;  // rad
  double penetration = 0;  // m
  double blended = 0;      // rad, by which a loop failed to repeat
  int substeps = 1;
  size_t capped_ticks = 0;  // that wanted more substeps than they could have
  double simulated = 0;     // s, with the pre-roll and every repeat
  Incident deepest;         // of the penetration
  Incident first_cap;

  void include(const SolveReport& other) {
    if (other.penetration > penetration) deepest = other.deepest;
    if (capped_ticks == 0) first_cap = other.first_cap;
    stretch = std::max(stretch, other.stretch);
    limit_error = std::max(limit_error, other.limit_error);
    penetration = std::max(penetration, other.penetration);
    blended = std::max(blended, other.blended);
    substeps = std::max(substeps, other.substeps);
    capped_ticks += other.capped_ticks;
    simulated = std::max(simulated, other.simulated);
  }
};

/// A shape for previews to draw, in a bone's axes or else the model's.
struct Guide {
  std::string kind;  // box, cone, arc, capsule, plane or line
  std::string bone;
  Vec3 at;     // a centre, an end or a point; an arc's axis
  Vec3 along;  // the bone, the capsule, the line, or a plane's normal
  Vec3 size;   // a box's; or a cone's angle, an arc's two, or a radius
};

}  // namespace vatbake::sim
