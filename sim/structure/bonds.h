// Finds the faces that pieces share, from their surfaces alone. So it serves pieces that were cut
// here and pieces that came cut alike.
#pragma once

#include <functional>

#include "sim/scene/bond.h"
#include "sim/scene/model.h"

namespace vatbake::sim {

using TriangleSoup = std::vector<TrianglePoints>;

/// Two pieces are bonded over the faces that lie against each other within `gap` metres. Two with
/// no such face are bonded over what one has buried in the other. Only the pairs that pass
/// `is_wanted` are tried. The bonds are in order of their pieces.
[[nodiscard]] std::vector<Bond> find_bonds(
    std::vector<TriangleSoup> pieces, double gap,
    const std::function<bool(uint32_t, uint32_t)>& is_wanted);

/// Allows the gap that cutting tools and mortar leave, which is 2% of the median piece's size.
[[nodiscard]] std::vector<Bond> find_bonds(std::span<const Part> pieces);

/// Whether the parts look like the pieces of a cut, and not like a roof, walls and a door: most of
/// them lie closely against others, or have faces that match another's corner for corner.
[[nodiscard]] bool looks_cut(std::span<const Part> parts);

}  // namespace vatbake::sim
