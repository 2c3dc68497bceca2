// Voronoi cells, and the parts of shells that lie in each.
#pragma once

#include "sim/fracture/cut/polyhedron.h"

namespace vatbake::sim {

struct Cell {
  struct Wall {
    Plane plane;
    uint32_t neighbour = 0;
  };
  std::vector<Wall> walls;
  Box3 bounds;  // of its part within the model's box
};

/// Distances are measured after `metric`, so squashing an axis there stretches the cells along it.
/// Two neighbours have exactly the same plane between them.
[[nodiscard]] std::vector<Cell> voronoi_cells(std::span<const Vec3> sites, const Box3& model,
                                              const Mat3& metric);

/// One connected, closed part of one shell.
struct Fragment {
  Shell shell;
  uint32_t shell_index = 0;
};

/// The fragments in each cell. Shells are cut apart, so they may overlap.
[[nodiscard]] std::vector<std::vector<Fragment>> cut_cells(std::span<const Polyhedron> polyhedra,
                                                           std::span<const Cell> cells,
                                                           double speck);

}  // namespace vatbake::sim
