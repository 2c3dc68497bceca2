// Makes cracks uneven. It only changes how pieces look: they still collide as their flat shapes.
#pragma once

#include "sim/fracture/shell/block.h"

namespace vatbake::sim {

/// The fragments of each piece, with rough faces that still mate exactly, and with the outside
/// where it was. `amount` is 1 for what is natural for each material.
[[nodiscard]] std::vector<std::vector<Fragment>> roughened(const CutModel& model, double amount,
                                                           uint64_t seed);

/// The side of a cube that has the median piece's area, in metres.
[[nodiscard]] double typical_side(const CutModel& model);

}  // namespace vatbake::sim
