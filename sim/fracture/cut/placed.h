// Cuts that the user places: a plane, or a surface of their own.
#pragma once

#include "sim/core/notes.h"
#include "sim/fracture/shell/block.h"

namespace vatbake::sim {

struct PlacedCut {
  Plane plane;
  std::vector<TrianglePoints>
      surface;  // in the plane's place: closed, or a sheet that goes right through
};

/// Turns each block that a cut passes through into two, so that no piece spans the cut.
[[nodiscard]] RepairedModel with_placed_cuts(RepairedModel model, std::span<const PlacedCut> cuts,
                                             Notes& notes);

}  // namespace vatbake::sim
