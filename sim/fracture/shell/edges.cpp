#include "sim/fracture/shell/edges.h"

#include <algorithm>
#include <tuple>

#include "sim/core/disjoint_sets.h"
#include "sim/core/runs.h"

namespace vatbake::sim {
namespace {

constexpr double touching_angle = 2e-3;        // rad; faces closer than this lie on each other
constexpr size_t most_faces_on_an_edge = 256;  // pairing is quadratic, and no solid has so many

struct HalfEdge {
  uint64_t vertices = 0;  // the lower, then the higher
  uint32_t id = 0;
  uint32_t from = 0;
  uint32_t to = 0;
  uint32_t apex = 0;  // the triangle's third corner
};

/// The angle from a's face to b's, through the solid that lies behind a's.
double inner_angle(std::span<const Vec3> positions, const HalfEdge& a, const HalfEdge& b) {
  const Vec3& origin = positions[a.from];
  const Vec3 along = (positions[a.to] - origin).normalized();
  const Vec3 normal = along.cross(positions[a.apex] - origin);
  const Vec3 other = positions[b.apex] - origin;
  const double angle = std::atan2(-normal.dot(other), normal.cross(along).dot(other));
  return angle < touching_angle ? angle + 2 * pi : angle;
}

void pair_fan(std::span<const Vec3> positions, std::span<const HalfEdge> fan, Twins& twins) {
  std::vector<std::tuple<double, uint32_t, uint32_t>> choices;
  for (const HalfEdge& a : fan) {
    for (const HalfEdge& b : fan) {
      if (a.from < a.to && b.from == a.to)
        choices.emplace_back(inner_angle(positions, a, b), a.id, b.id);
    }
  }
  std::ranges::sort(choices);
  for (const auto& [angle, a, b] : choices) {
    if (twins[a] || twins[b]) continue;
    twins[a] = EdgeId(b);
    twins[b] = EdgeId(a);
  }
}

}  // namespace

std::vector<uint32_t> edges_of(std::span<const uint32_t> triangles) {
  std::vector<uint32_t> edges;
  for (const uint32_t i : triangles) edges.insert(edges.end(), {3 * i, 3 * i + 1, 3 * i + 2});
  return edges;
}

Twins pair_edges(std::span<const Vec3> positions, std::span<const Corners> triangles) {
  std::vector<HalfEdge> edges;
  edges.reserve(triangles.size() * 3);
  for (uint32_t id = 0; id < triangles.size() * 3; ++id) {
    const Corners& corners = triangles[id / 3];
    const uint32_t from = corners[id % 3];
    const uint32_t to = corners[(id + 1) % 3];
    if (from == to) continue;
    edges.push_back({uint64_t{std::min(from, to)} << 32 | std::max(from, to), id, from, to,
                     corners[(id + 2) % 3]});
  }
  std::ranges::stable_sort(edges, {}, &HalfEdge::vertices);

  Twins twins(triangles.size() * 3);
  for_each_run(edges, &HalfEdge::vertices, [&](std::span<const HalfEdge> fan) {
    if (fan.size() == 2) {
      twins[fan[0].id] = EdgeId(fan[1].id);
      twins[fan[1].id] = EdgeId(fan[0].id);
    } else if (fan.size() > 2 && fan.size() <= most_faces_on_an_edge) {
      pair_fan(positions, fan, twins);
    }
  });
  return twins;
}

std::vector<std::vector<uint32_t>> connected_triangles(const Twins& twins) {
  DisjointSets surfaces(twins.size() / 3);
  for (uint32_t edge = 0; edge < twins.size(); ++edge) {
    if (twins[edge]) surfaces.join(edge / 3, twins[edge].index / 3);
  }
  return surfaces.sets();
}

}  // namespace vatbake::sim
