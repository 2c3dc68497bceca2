#include "sim/fracture/split.h"

#include <map>

#include "sim/core/error.h"
#include "sim/core/limits.h"
#include "sim/fracture/shell/edges.h"
#include "sim/fracture/shell/weld.h"

namespace vatbake::sim {
namespace {

std::map<std::pair<float, float>, std::vector<Triangle>> group_by_uv(const Part& part,
                                                                     size_t uv_set) {
  if (uv_set >= part.mesh.uv_sets.size()) {
    throw Error(Fault::input,
                "\"{}\" has no UV set {}; it has {}, counted from 0. Split by another.", part.name,
                uv_set, part.mesh.uv_sets.size());
  }
  const std::vector<Vec2f>& uvs = part.mesh.uv_sets[uv_set];
  std::map<std::pair<float, float>, std::vector<Triangle>> groups;
  for (const Triangle& triangle : part.mesh.triangles) {
    const auto [a, b, c] = triangle.corners;
    if (uvs[a] != uvs[b] || uvs[a] != uvs[c]) {
      throw Error(Fault::input,
                  "UV set {} of \"{}\" varies across a triangle, so it does not mark pieces. "
                  "`vatbake inspect` lists the sets that do.",
                  uv_set, part.name);
    }
    groups[{uvs[a].y, uvs[a].x}].push_back(triangle);
  }
  return groups;
}

}  // namespace

std::vector<Island> islands_of(const Mesh& mesh) {
  const std::vector<uint32_t> welded =
      weld(mesh.positions, weld_tolerance(bounds_of(mesh.positions)));
  std::vector<Triangle> kept;
  std::vector<Corners> corners;
  for (const Triangle& triangle : mesh.triangles) {
    const auto [a, b, c] = triangle.corners;
    // One with two corners in one place draws nothing, and would become an island of its own.
    if (welded[a] == welded[b] || welded[b] == welded[c] || welded[c] == welded[a]) continue;
    kept.push_back(triangle);
    corners.push_back({welded[a], welded[b], welded[c]});
  }
  std::vector<Island> islands;
  const Twins twins = pair_edges(mesh.positions, corners);
  for (const auto& members : connected_triangles(twins)) {
    Island& island = islands.emplace_back();
    for (const size_t member : members) {
      island.triangles.push_back(kept[member]);
      if (std::ranges::count(std::span(twins).subspan(3 * member, 3), EdgeId()) > 0)
        island.is_closed = false;
    }
  }
  return islands;
}

std::vector<Part> split_islands(std::span<const Part> parts) {
  std::vector<Part> pieces;
  for (const Part& part : parts) {
    std::vector<Island> islands = islands_of(part.mesh);
    enforce(piece_limit, pieces.size() + islands.size());
    for (size_t i = 0; i < islands.size(); ++i) {
      pieces.push_back({islands.size() == 1 ? part.name : fmt::format("{}_{}", part.name, i),
                        with_triangles(part.mesh, std::move(islands[i].triangles))});
    }
  }
  return pieces;
}

std::vector<Part> split_by_uv(std::span<const Part> parts, size_t uv_set) {
  std::map<std::pair<float, float>, Part> by_value;
  for (const Part& part : parts) {
    for (auto& [value, triangles] : group_by_uv(part, uv_set)) {
      Part& piece = by_value.try_emplace(value, Part{part.name}).first->second;
      append(piece.mesh, with_triangles(part.mesh, std::move(triangles)));
    }
  }
  std::vector<Part> pieces;
  pieces.reserve(by_value.size());
  for (auto& [value, piece] : by_value) {
    pieces.push_back({fmt::format("{}_{}", piece.name, pieces.size()), std::move(piece.mesh)});
  }
  return pieces;
}

}  // namespace vatbake::sim
