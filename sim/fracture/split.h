// Finds the pieces of a model that is already cut.
#pragma once

#include <vector>

#include "sim/scene/model.h"

namespace vatbake::sim {

struct Island {
  std::vector<Triangle> triangles;
  bool is_closed = true;
};

/// The connected surfaces. Seams in UVs or normals do not part a surface, and surfaces that only
/// touch stay apart.
[[nodiscard]] std::vector<Island> islands_of(const Mesh& mesh);

/// One piece for each island.
[[nodiscard]] std::vector<Part> split_islands(std::span<const Part> parts);

/// One piece for all the triangles that share a value of that UV set, in order of v, then u.
[[nodiscard]] std::vector<Part> split_by_uv(std::span<const Part> parts, size_t uv_set);

}  // namespace vatbake::sim
