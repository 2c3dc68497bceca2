#include "sim/fracture/repair/t_junctions.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "sim/fracture/shell/triangulate.h"

namespace vatbake::sim {
namespace {

using Stops = std::map<double, uint32_t>;  // points within an edge, by distance from its start

void add_stops(const Shell& shell, uint32_t edge, uint32_t other, double tolerance, Stops& stops) {
  const Vec3& start = shell.points[shell.start_of(edge)];
  const Vec3 along = (shell.points[shell.end_of(edge)] - start).normalized();
  if ((shell.points[shell.end_of(other)] - shell.points[shell.start_of(other)]).dot(along) >
      -0.999 * shell.length_of(other))
    return;
  for (const uint32_t point : {shell.start_of(other), shell.end_of(other)}) {
    const Vec3 from = shell.points[point] - start;
    const double distance = from.dot(along);
    const bool is_within = distance > tolerance && distance < shell.length_of(edge) - tolerance;
    if (is_within && from.cross(along).length() <= tolerance &&
        point != shell.end_of(next_edge(edge)))
      stops[distance] = point;
  }
}

}  // namespace

size_t split_at_t_junctions(Shell& shell, double tolerance) {
  const std::vector<uint32_t> open = open_edges(shell);
  std::vector<Box3> boxes;
  for (const uint32_t edge : open) {
    const std::array ends{shell.points[shell.start_of(edge)], shell.points[shell.end_of(edge)]};
    boxes.push_back(grown(bounds_of(ends), tolerance));
  }
  const BoxTree tree(boxes);
  std::map<uint32_t, std::array<Stops, 3>> stops_by_facet;
  size_t count = 0;
  for (size_t i = 0; i < open.size(); ++i) {
    Stops stops;
    tree.search(boxes[i],
                [&](uint32_t j) { add_stops(shell, open[i], open[j], tolerance, stops); });
    count += stops.size();
    if (!stops.empty()) stops_by_facet[open[i] / 3][open[i] % 3] = std::move(stops);
  }

  for (const auto& [index, sides] : stops_by_facet) {
    const Facet facet = shell.facets[index];
    // Triangulated with the stops right on its edges, where none can pass for a corner.
    std::vector<Vec3> outline;
    Loop points;
    for (uint32_t side = 0; side < 3; ++side) {
      const Vec3& start = shell.points[facet.corners[side]];
      const Vec3 along = (shell.points[facet.corners[(side + 1) % 3]] - start).normalized();
      outline.push_back(start);
      points.push_back(facet.corners[side]);
      for (const auto& [distance, point] : sides[side]) {
        outline.push_back(start + along * distance);
        points.push_back(point);
      }
    }
    Loop order(points.size());
    std::iota(order.begin(), order.end(), 0);
    for (const auto& [a, b, c] : triangulate(outline, std::span(&order, 1)))
      shell.facets.push_back({{points[a], points[b], points[c]}, facet.surface});
    shell.facets[index] = shell.facets.back();
    shell.facets.pop_back();
  }
  return count;
}

}  // namespace vatbake::sim
