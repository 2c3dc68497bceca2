#include "sim/fracture/shell/shell.h"

#include <algorithm>
#include <utility>

#include "sim/core/disjoint_sets.h"

namespace vatbake::sim {

double volume_of(const Shell& shell) {
  double volume = 0;
  for (const Facet& facet : shell.facets)
    volume += shell.area_of(facet).dot(shell.points[facet.corners[0]] - shell.points[0]) / 3;
  return volume;
}

double area_of(const Shell& shell) {
  double area = 0;
  for (const Facet& facet : shell.facets) area += shell.area_of(facet).length();
  return area;
}

Twins pair_edges(const Shell& shell) {
  std::vector<Corners> triangles;
  triangles.reserve(shell.facets.size());
  for (const Facet& facet : shell.facets) triangles.push_back(facet.corners);
  return pair_edges(shell.points, triangles);
}

TriangleTree tree_of(const Shell& shell) {
  std::vector<TrianglePoints> triangles;
  triangles.reserve(shell.facets.size());
  for (const Facet& facet : shell.facets) triangles.push_back(shell.corners_of(facet));
  return TriangleTree(std::move(triangles));
}

std::vector<uint32_t> open_edges(const Shell& shell) {
  std::vector<std::pair<Line, uint32_t>> lines;
  lines.reserve(3 * shell.facets.size());
  for (uint32_t edge = 0; edge < 3 * shell.facets.size(); ++edge)
    lines.emplace_back(std::minmax({shell.start_of(edge), shell.end_of(edge)}), edge);
  std::ranges::sort(lines);
  std::vector<uint32_t> open;
  for (const auto& [line, edge] : lines) {
    if (!open.empty() && shell.start_of(open.back()) == shell.end_of(edge) &&
        shell.end_of(open.back()) == shell.start_of(edge)) {
      open.pop_back();
    } else {
      open.push_back(edge);
    }
  }
  return open;
}

bool is_fold(const Shell& shell, uint32_t edge, uint32_t twin) {
  const Vec3& from = shell.points[shell.start_of(edge)];
  const Vec3 along = shell.points[shell.end_of(edge)] - from;
  const auto side_of = [&](uint32_t which) {
    return along.cross(shell.points[shell.end_of(next_edge(which))] - from).normalized();
  };
  return side_of(edge).dot(side_of(twin)) > 0.999;
}

void turn_over(Facet& facet) {
  std::swap(facet.corners[1], facet.corners[2]);
}

void append(Shell& shell, const Shell& more) {
  for (Facet facet : more.facets) {
    for (uint32_t& corner : facet.corners) corner += static_cast<uint32_t>(shell.points.size());
    shell.facets.push_back(facet);
  }
  shell.points.insert(shell.points.end(), more.points.begin(), more.points.end());
}

std::vector<Shell> components_of(const Shell& shell) {
  DisjointSets linked(shell.points.size());
  for (const Facet& facet : shell.facets) {
    linked.join(facet.corners[0], facet.corners[1]);
    linked.join(facet.corners[0], facet.corners[2]);
  }
  constexpr uint32_t unseen = ~uint32_t{0};
  std::vector<uint32_t> part_of(shell.points.size(), unseen);
  std::vector<uint32_t> new_index(shell.points.size(), unseen);
  std::vector<Shell> parts;
  for (Facet facet : shell.facets) {
    uint32_t& index = part_of[linked.find(facet.corners[0])];
    if (index == unseen) {
      index = static_cast<uint32_t>(parts.size());
      parts.emplace_back();
    }
    Shell& part = parts[index];
    for (uint32_t& corner : facet.corners) {
      if (new_index[corner] == unseen) {
        new_index[corner] = static_cast<uint32_t>(part.points.size());
        part.points.push_back(shell.points[corner]);
      }
      corner = new_index[corner];
    }
    part.facets.push_back(facet);
  }
  return parts;
}

}  // namespace vatbake::sim
