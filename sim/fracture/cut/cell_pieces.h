// Sorts a cell's fragments into cell pieces: those that touch or overlap fall as one.
#pragma once

#include "sim/fracture/cut/voronoi.h"
#include "sim/fracture/repair/repair.h"

namespace vatbake::sim {

struct CellPiece {
  std::vector<Fragment> fragments;
  uint32_t cell = 0;
};

/// Fragments within `gap` of each other touch. One that has nothing of the model's own surface and
/// lies buried in another is left out, unless its shell came closed and so must keep its volume.
[[nodiscard]] std::vector<CellPiece> pieces_in_cell(std::vector<Fragment> fragments, uint32_t cell,
                                                    std::span<const ClosedShell> shells,
                                                    double gap);

}  // namespace vatbake::sim
