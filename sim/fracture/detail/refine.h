// Turns the few thin triangles of a flat face into many plump ones.
#pragma once

#include "sim/fracture/shell/edges.h"

namespace vatbake::sim {

/// Halves inner edges that are longer than `longest`, adding to `points`, and keeps the triangles
/// Delaunay by flipping edges (Lawson, 1977). The outline does not change.
void refine(std::vector<Corners>& triangles, std::vector<Vec3>& points, double longest);

}  // namespace vatbake::sim
