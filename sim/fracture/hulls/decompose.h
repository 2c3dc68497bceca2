// Stands in for a concave piece with a few convex hulls.
#pragma once

#include "sim/geometry/polytope.h"
#include "sim/scene/mesh.h"

namespace vatbake::sim {

struct Decomposition {
  std::vector<Polytope> hulls;  // together they hold the whole surface
  double error = 0;             // m; the radius of the largest ball of air found within one
};

/// Splits the worst hull until the error is within `tolerance`, or there are `most_hulls`. The mesh
/// may be open, or made of overlapping shells. Each hull is at least `thickness` across.
[[nodiscard]] Decomposition decompose(const Mesh& mesh, double tolerance, size_t most_hulls,
                                      double thickness);

}  // namespace vatbake::sim
