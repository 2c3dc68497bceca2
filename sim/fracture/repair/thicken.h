// Gives surfaces walls: a sheet gets a back, and a solid gets a hollow.
#pragma once

#include <optional>

#include "sim/fracture/shell/shell.h"

namespace vatbake::sim {

/// An open shell, closed by a back and a rim that look like its front. The front does not move.
[[nodiscard]] Shell thickened(const Shell& sheet, double thickness, const TriangleTree& limits);

/// A closed shell of no volume, whose two sides were modelled back to back, with one side moved
/// off.
[[nodiscard]] Shell inflated(const Shell& sheet, double thickness);

/// The inside-out shell that would leave a closed one with walls this thick, if there is room.
[[nodiscard]] std::optional<Shell> hollow_for(const Shell& shell, double thickness);

}  // namespace vatbake::sim
