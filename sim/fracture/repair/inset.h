// Moves a surface inward, keeping its faces parallel and its corners sharp.
#pragma once

#include "sim/fracture/shell/shell.h"

namespace vatbake::sim {

/// Where each point goes. It stops short of halfway to any surface of `limits` that it would come
/// out through. Details too small for the depth, such as bevels, shrink to a point.
[[nodiscard]] std::vector<Vec3> inset_points(const Shell& shell, double depth,
                                             const TriangleTree& limits);

}  // namespace vatbake::sim
