// Finds vertices that were meant to be one. Exporters split them at every seam, and round them.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sim/geometry/math.h"

namespace vatbake::sim {

/// The distance within which two vertices of a mesh with these bounds are the same.
[[nodiscard]] double weld_tolerance(const Box3& bounds);

/// The size below which a detail would not survive being stored as floats.
[[nodiscard]] double speck_size(const Box3& bounds);

/// For each position, the index of one that stands for it, no farther away than `tolerance`.
[[nodiscard]] std::vector<uint32_t> weld(std::span<const Vec3> positions, double tolerance);

}  // namespace vatbake::sim
