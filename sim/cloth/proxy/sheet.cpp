#include "sim/cloth/proxy/sheet.h"

#include <queue>
#include <set>

#include "sim/core/disjoint_sets.h"

namespace vatbake::sim {

std::vector<TrianglePoints> triangles_of(const ClothSheet& sheet) {
  std::vector<TrianglePoints> triangles;
  for (const Face& face : sheet.faces) triangles.push_back(corners_of(sheet.points, face));
  return triangles;
}

double area_of(const ClothSheet& sheet) {
  double area = 0;
  for (const Face& face : sheet.faces) area += area_vector(corners_of(sheet.points, face)).length();
  return area;
}

SheetEdges::SheetEdges(std::span<const Face> faces) {
  for (uint32_t i = 0; i < faces.size(); ++i) {
    for (size_t k = 0; k < 3; ++k)
      sides_.push_back({faces[i][k], faces[i][(k + 1) % 3], faces[i][(k + 2) % 3], i});
  }
  std::ranges::stable_sort(sides_, {}, [](const FaceEdge& side) { return side.key(); });
  for_each_run(sides_, &FaceEdge::key, [&](SharedEdge edge) { edges_.push_back(edge); });
}

std::vector<std::vector<uint32_t>> faces_at_points(const ClothSheet& sheet) {
  std::vector<std::vector<uint32_t>> faces(sheet.points.size());
  for (uint32_t i = 0; i < sheet.faces.size(); ++i) {
    for (const uint32_t corner : sheet.faces[i]) faces[corner].push_back(i);
  }
  return faces;
}

std::vector<uint32_t> panels_of(const ClothSheet& sheet) {
  DisjointSets sets(sheet.points.size());
  for (const auto& [a, b, c] : sheet.faces) {
    sets.join(a, b);
    sets.join(a, c);
  }
  std::vector<uint32_t> panels;
  for (uint32_t i = 0; i < sheet.points.size(); ++i) panels.push_back(sets.find(i));
  return panels;
}

std::vector<bool> border_of(const ClothSheet& sheet) {
  std::vector<bool> is_border(sheet.points.size());
  for (const SharedEdge edge : SheetEdges(sheet.faces)) {
    if (edge.size() == 1) is_border[edge[0].from] = is_border[edge[0].to] = true;
  }
  return is_border;
}

void tidy(ClothSheet& sheet) {
  std::set<Face> seen;
  std::erase_if(sheet.faces, [&](Face face) {
    std::ranges::sort(face);
    return face[0] == face[1] || face[1] == face[2] || !seen.insert(face).second;
  });
  const std::vector<std::vector<uint32_t>> faces = faces_at_points(sheet);
  std::vector<uint32_t> used;
  for (uint32_t i = 0; i < faces.size(); ++i) {
    if (!faces[i].empty()) used.push_back(i);
  }
  reorder(sheet, used);
}

void orient(ClothSheet& sheet) {
  // Each face is in the sets twice: as it is at 2i, and turned over at 2i + 1.
  DisjointSets sets(2 * sheet.faces.size());
  for (const SharedEdge edge : SheetEdges(sheet.faces)) {
    if (edge.size() != 2) continue;
    const uint32_t own = 2 * edge[0].face;
    const uint32_t other = 2 * edge[1].face + (edge[0].from == edge[1].from ? 1 : 0);
    if (sets.find(own) == sets.find(other ^ 1)) continue;  // a twisted ring cannot agree all round
    sets.join(own, other);
    sets.join(own ^ 1, other ^ 1);
  }
  for (uint32_t i = 0; i < sheet.faces.size(); ++i) {
    if (sets.find(2 * i) % 2 == 1) std::swap(sheet.faces[i][1], sheet.faces[i][2]);
  }
}

void reorder(ClothSheet& sheet, std::span<const uint32_t> order) {
  ClothSheet sorted{.faces = std::move(sheet.faces)};
  std::vector<uint32_t> new_index(sheet.points.size());
  for (const uint32_t old : order) {
    new_index[old] = static_cast<uint32_t>(sorted.points.size());
    sorted.points.push_back(sheet.points[old]);
    sorted.is_pinned.push_back(sheet.is_pinned[old]);
  }
  for (Face& face : sorted.faces) {
    for (uint32_t& corner : face) corner = new_index[corner];
  }
  sheet = std::move(sorted);
}

std::vector<PinPath> paths_to_pins(const ClothSheet& sheet) {
  const std::vector<std::vector<uint32_t>> faces = faces_at_points(sheet);
  std::vector<PinPath> paths(sheet.points.size());
  using Reached = std::pair<double, uint32_t>;
  std::priority_queue<Reached, std::vector<Reached>, std::greater<>> front;
  for (uint32_t i = 0; i < sheet.points.size(); ++i) {
    if (!sheet.is_pinned[i]) continue;
    paths[i] = {0, i};
    front.emplace(0, i);
  }
  while (!front.empty()) {
    const auto [length, point] = front.top();
    front.pop();
    if (length > paths[point].length) continue;
    for (const uint32_t face : faces[point]) {
      for (const uint32_t next : sheet.faces[face]) {
        const double further = length + (sheet.points[next] - sheet.points[point]).length();
        if (further >= paths[next].length) continue;
        paths[next] = {further, paths[point].pin};
        front.emplace(further, next);
      }
    }
  }
  return paths;
}

std::vector<double> areas_at_points(const ClothSheet& sheet) {
  std::vector<double> areas(sheet.points.size());
  for (const Face& face : sheet.faces) {
    const double third = area_vector(corners_of(sheet.points, face)).length() / 3;
    for (const uint32_t corner : face) areas[corner] += third;
  }
  return areas;
}

double spacing_of(const ClothSheet& sheet) {
  return std::sqrt(2 * area_of(sheet) / static_cast<double>(sheet.faces.size()));
}

}  // namespace vatbake::sim
