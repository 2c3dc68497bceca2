// Hollows a building as a whole, however many overlapping shells it is made of.
#pragma once

#include "sim/fracture/repair/tally.h"
#include "sim/fracture/shell/block.h"

namespace vatbake::sim {

/// Takes out what lies deeper than `thickness` metres in the shells together. A shell that is all
/// that deep is left with no facets. With no thickness, it picks one. Gives the thickness used.
double hollow_out(std::span<ClosedShell* const> shells, std::optional<double> thickness,
                  Tally& tally);

}  // namespace vatbake::sim
