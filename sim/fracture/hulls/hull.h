// Convex hulls fit for collision: few faces, each a whole polygon, and never flat.
#pragma once

#include <span>

#include "sim/geometry/polytope.h"

namespace vatbake::sim {

/// Holds every point, and is at least `thickness` across in every direction. Hulls of a few dozen
/// faces are exact to about 1e-3 of their size; rounder ones are kept to some 100 faces.
[[nodiscard]] Polytope convex_hull(std::span<const Vec3> points, double thickness);

}  // namespace vatbake::sim
