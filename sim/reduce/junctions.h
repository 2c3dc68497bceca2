// Makes pieces that meet along a line share every vertex on it.
#pragma once

#include "sim/scene/mesh.h"

namespace vatbake::sim {

/// Splits each edge where a vertex lies on it, as the corner of one brick does on the next. `from`
/// gets, for each new triangle, the index of the one that it is part of.
[[nodiscard]] Mesh without_t_junctions(Mesh mesh, double tolerance, std::vector<uint32_t>& from);

}  // namespace vatbake::sim
