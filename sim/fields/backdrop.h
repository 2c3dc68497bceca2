// What surrounded a collapse. Previews draw it; playback does not need it.
#pragma once

#include "sim/fields/ground.h"
#include "sim/fields/region.h"

namespace vatbake::sim {

struct Backdrop {
  std::optional<double> ground_level;  // m; none for a bake that is no collapse
  std::optional<Bowl> bowl;
  std::vector<SweepBox> boxes;
  std::optional<double> gravity;  // m/s², as the motion shows it
  std::vector<Box3> colliders;    // the box of each of their hulls, where it ends
  std::vector<SweepSphere> spheres;
  std::vector<SweepSphere> blasts;  // each has its whole radius from its start
};

}  // namespace vatbake::sim
