// Cuts shells by cells.
#pragma once

#include "sim/fracture/patterns/cells.h"
#include "sim/fracture/shell/block.h"
#include "sim/fracture/shell/polyhedron.h"

namespace vatbake::sim {

/// The fragments in each cell. Shells are cut apart, so they may overlap. For each shell the cells
/// are moved by its entry of `shifts`, if there are any.
[[nodiscard]] std::vector<std::vector<Fragment>> cut_cells(std::span<const Polyhedron> polyhedra,
                                                           std::span<const Cell> cells,
                                                           double speck,
                                                           std::span<const Vec3> shifts = {});

}  // namespace vatbake::sim
