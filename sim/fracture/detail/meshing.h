// Turns a piece's fragments into a mesh, by giving each facet the attributes that its tag calls
// for.
#pragma once

#include <functional>

#include "sim/fracture/shell/block.h"

namespace vatbake::sim {

/// How the inside of one shell looks.
struct InsideLook {
  uint32_t material = 0;
  double uv_density = 1;  // repeats of the image in a metre
  Vec3 origin{0};         // where UVs are 0; near the model, so that halves can hold them
  std::function<Vec4f(const Vec3&)> color;  // of a vertex at that point; white if it is empty
};

/// `source` has a UV set, and `looks` go by shell. The result is ordered by material, and then for
/// the vertex cache.
[[nodiscard]] Mesh mesh_of_piece(std::span<const Fragment> fragments, const Mesh& source,
                                 std::span<const InsideLook> looks);

/// Only positions and triangles, for the physics, which must not depend on any look.
[[nodiscard]] Mesh shape_of_piece(std::span<const Fragment> fragments, const Mesh& source,
                                  uint32_t inside_material);

}  // namespace vatbake::sim
