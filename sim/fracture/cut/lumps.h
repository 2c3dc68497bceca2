// Sorts a cell's fragments into lumps: those that touch or overlap fall as one.
#pragma once

#include "sim/fracture/cut/voronoi.h"
#include "sim/fracture/repair/repair.h"

namespace vatbake::sim {

struct Lump {
  std::vector<Fragment> fragments;
  uint32_t cell = 0;
};

/// Fragments within `gap` of each other touch. One that has nothing of the model's own surface and
/// lies buried in another is left out, unless its solid came closed and so must keep its volume.
[[nodiscard]] std::vector<Lump> lumps_of(std::vector<Fragment> fragments, uint32_t cell,
                                         std::span<const Closed> solids, double gap);

}  // namespace vatbake::sim
