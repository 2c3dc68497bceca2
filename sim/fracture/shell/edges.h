// Finds which triangles are neighbours, also where shells touch along an edge.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "sim/core/id.h"
#include "sim/geometry/math.h"

namespace vatbake::sim {

using Corners = std::array<uint32_t, 3>;
using Line = std::pair<uint32_t, uint32_t>;  // from one point to another

/// Edge 3t + k runs from corner k of triangle t to its next corner.
using EdgeId = Id<struct EdgeTag>;

/// For each edge, the neighbouring triangle's edge on the same two vertices, if there is one.
using Twins = std::vector<EdgeId>;

[[nodiscard]] inline uint32_t next_edge(uint32_t edge) {
  return edge / 3 * 3 + (edge + 1) % 3;
}

[[nodiscard]] std::vector<uint32_t> edges_of(std::span<const uint32_t> triangles);

/// Where only two meet they are paired, whichever way they run. Where more meet, each is paired
/// with the next face round the edge on its inner side, so shells that only touch stay apart.
[[nodiscard]] Twins pair_edges(std::span<const Vec3> positions, std::span<const Corners> triangles);

/// The triangles of each connected surface.
[[nodiscard]] std::vector<std::vector<uint32_t>> connected_triangles(const Twins& twins);

}  // namespace vatbake::sim
