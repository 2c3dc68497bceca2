// Convex cells that fill a box: Voronoi diagrams, and power diagrams.
#pragma once

#include "sim/geometry/polytope.h"

namespace vatbake::sim {

struct Cell {
  struct Wall {
    Plane plane;
    uint32_t neighbour = 0;
  };
  std::vector<Wall> walls;
  Box3 bounds;  // of its part within the model's box; empty if it has none
};

/// The map under which cells are round if they are `stretch` times as long along `axis`.
[[nodiscard]] Mat3 metric_of(const Vec3& axis, double stretch);

/// Distances are measured after `metric`. A site with a radius there takes that much more room. Two
/// neighbours have exactly the same plane between them.
[[nodiscard]] std::vector<Cell> voronoi_cells(std::span<const Vec3> sites, const Box3& model,
                                              const Mat3& metric,
                                              std::span<const double> radii = {});

}  // namespace vatbake::sim
