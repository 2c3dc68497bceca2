// Finds the faces that lie inside something solid, where no camera can see them.
#pragma once

#include <functional>

#include "sim/geometry/triangle_tree.h"
#include "sim/scene/material.h"
#include "sim/scene/mesh.h"

namespace vatbake::sim {

/// Whether two different pieces keep these corners of the first in the same place at all times.
using StayTogether = std::function<bool(size_t, size_t, const TrianglePoints&)>;

/// For each triangle, whether all of it is covered at rest by opaque parts of its own piece or of
/// those that stay with it. It is probed at points no more than `spacing` metres apart, within
/// reason. `pieces` has one entry for each triangle.
[[nodiscard]] std::vector<uint8_t> covered_triangles(const Mesh& mesh, const Palette& palette,
                                                     std::span<const uint32_t> pieces,
                                                     double spacing, const StayTogether& together);

}  // namespace vatbake::sim
