// Evens out a sheet's triangles, and keeps its outline and its pins. An even grid is left as it is.
#pragma once

#include "sim/cloth/proxy/sheet.h"

namespace vatbake::sim {

/// Splits the edges that are too long for a grid of this spacing, in metres.
void refine(ClothSheet& sheet, double spacing);

/// Removes the edges that are too short for a grid of this spacing, and then the shortest until
/// about `most_points` are left.
void coarsen(ClothSheet& sheet, double spacing, size_t most_points);

}  // namespace vatbake::sim
