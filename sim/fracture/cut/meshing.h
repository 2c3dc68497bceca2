// Turns a piece's shells into a mesh, by giving each facet the attributes that its tag calls for.
#pragma once

#include "sim/fracture/cut/voronoi.h"

namespace vatbake::sim {

struct InsideLook {
  uint32_t material = 0;
  Vec3 origin{0};  // where UVs are 0; near the model, so that halves can hold them
};

/// `source` has a UV set. The result is ordered by material, and then for the vertex cache.
[[nodiscard]] Mesh mesh_of_piece(std::span<const Fragment> fragments, const Mesh& source,
                                 const InsideLook& inside);

}  // namespace vatbake::sim
