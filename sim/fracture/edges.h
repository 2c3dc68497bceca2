// Finds which triangles are neighbours, also where solids touch along an edge.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "sim/scene/math.h"

namespace vatbake::sim {

using Corners = std::array<uint32_t, 3>;
using Line = std::pair<uint32_t, uint32_t>;  // from one point to another

/// Edge 3t + k runs from corner k of triangle t to its next corner.
inline constexpr uint32_t no_edge = ~uint32_t{0};

[[nodiscard]] inline uint32_t next_edge(uint32_t edge) {
  return edge / 3 * 3 + (edge + 1) % 3;
}

[[nodiscard]] std::vector<uint32_t> edges_of(std::span<const uint32_t> triangles);

/// For each edge, the edge of the neighbouring triangle on the same two vertices, or `no_edge`.
/// Where only two meet they are paired, whichever way they run. Where more meet, each is paired
/// with the next face round the edge on its inner side, so solids that only touch stay apart.
[[nodiscard]] std::vector<uint32_t> pair_edges(std::span<const Vec3> positions,
                                               std::span<const Corners> triangles);

/// The triangles of each connected surface.
[[nodiscard]] std::vector<std::vector<uint32_t>> connected_triangles(
    std::span<const uint32_t> twins);

}  // namespace vatbake::sim
