// Gives a sheet a back, so that it encloses a volume.
#pragma once

#include <optional>

#include "sim/fracture/shell/shell.h"

namespace vatbake::sim {

/// An open shell, closed by a back and a rim that look like its front. The front does not move.
[[nodiscard]] Shell thickened(const Shell& sheet, double thickness, const TriangleTree& limits);

/// A closed shell of no volume, whose two sides were modelled back to back, with one side moved
/// off.
[[nodiscard]] Shell inflated(const Shell& sheet, double thickness);

}  // namespace vatbake::sim
