// Fills flat loops with triangles. The triangles' boundary is always exactly the loops, and no
// point is added or left out, so a closed surface stays closed even if its loops cross or touch.
#pragma once

#include <span>
#include <vector>

#include "sim/fracture/shell/edges.h"

namespace vatbake::sim {

using Loop = std::vector<uint32_t>;

/// Chains edges into loops that pass no point twice. As many must leave each point as reach it.
[[nodiscard]] std::vector<Loop> loops_of(std::vector<Line> edges);

/// Points out of the side from which the loop runs anticlockwise, and is as long as its area.
[[nodiscard]] Vec3 loop_area(std::span<const Vec3> points, const Loop& loop);

/// The loops share a plane. One that lies in another and runs the other way is a hole in it.
[[nodiscard]] std::vector<Corners> triangulate(std::span<const Vec3> points,
                                               std::span<const Loop> loops);

}  // namespace vatbake::sim
