// What nodes report about their work, for the log, `verify` and previews.
#pragma once

#include <string>

#include "sim/geometry/math.h"

namespace vatbake::sim {

/// Each figure is the worst in the motion that was baked. The pre-roll does not count.
struct SolveReport {
  double stretch = 0;      // the joints' gaps together, as a share of the chain's length
  double limit_error = 0;  // rad
  double penetration = 0;  // m
  double blended = 0;      // rad, by which a loop failed to repeat
  int substeps = 1;
  size_t capped_ticks = 0;  // that wanted more substeps than they could have
  double simulated = 0;     // s, with the pre-roll and every repeat

  void include(const SolveReport& other) {
    *this = {std::max(stretch, other.stretch),         std::max(limit_error, other.limit_error),
             std::max(penetration, other.penetration), std::max(blended, other.blended),
             std::max(substeps, other.substeps),       capped_ticks + other.capped_ticks,
             std::max(simulated, other.simulated)};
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
