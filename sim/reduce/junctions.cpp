#include "sim/reduce/junctions.h"

#include <utility>

#include "sim/core/parallel.h"
#include "sim/geometry/box_tree.h"
#include "sim/geometry/distance.h"

namespace vatbake::sim {
namespace {

/// The points on each of a triangle's sides, from its start.
using SidePoints = std::array<std::vector<Vec3>, 3>;

std::vector<SidePoints> points_on_sides(const Mesh& mesh, double tolerance) {
  const std::vector<Vec3> points = distinct(mesh.positions);
  const BoxTree tree(std::vector<Box3>(points.begin(), points.end()));
  std::vector<SidePoints> found(mesh.triangles.size());
  parallel_for(found.size(), 256, [&](size_t i) {
    const TrianglePoints corners = corners_of(mesh, mesh.triangles[i]);
    for (size_t side = 0; side < 3; ++side) {
      const std::array ends{corners.at(side), corners.at((side + 1) % 3)};
      std::vector<Vec3>& on_side = found[i].at(side);
      tree.search(grown(bounds_of(ends), tolerance), [&](uint32_t k) {
        const Vec3& point = points[k];
        if (std::ranges::count(corners, point) == 0 &&
            (nearest_on_segment(ends[0], ends[1], point) - point).length() < tolerance)
          on_side.push_back(point);
      });
      std::stable_sort(on_side.begin(), on_side.end(), [&](const Vec3& a, const Vec3& b) {
        return (a - ends[0]).length2() < (b - ends[0]).length2();
      });
    }
  });
  return found;
}

uint32_t add_between(Mesh& mesh, uint32_t a, uint32_t b, const Vec3& point) {
  const double share =
      (point - mesh.positions[a]).length() / (mesh.positions[b] - mesh.positions[a]).length();
  for_each_attribute(mesh,
                     [&](auto& values) { values.push_back(mix(values[a], values[b], share)); });
  mesh.positions.back() = point;
  mesh.normals.back() =
      mesh.normals.back() == Vec3f(0) ? mesh.normals[a] : mesh.normals.back().normalized();
  if (!mesh.tangents.empty())
    mesh.tangents.back() =
        make_tangent(mesh.normals.back(), xyz(mesh.tangents.back()), mesh.tangents[a].w);
  return static_cast<uint32_t>(mesh.positions.size() - 1);
}

/// Fans out from the corner across the first side that has points.
void split(Mesh& mesh, const Triangle& triangle, SidePoints sides) {
  const auto side = static_cast<size_t>(
      std::ranges::find_if(sides, [](const auto& points) { return !points.empty(); }) -
      sides.begin());
  if (side == 3) return mesh.triangles.push_back(triangle);
  const uint32_t start = triangle.corners.at(side);
  const uint32_t end = triangle.corners.at((side + 1) % 3);
  const uint32_t across = triangle.corners.at((side + 2) % 3);
  std::vector<uint32_t> along{start};
  for (const Vec3& point : sides.at(side)) along.push_back(add_between(mesh, start, end, point));
  along.push_back(end);
  for (size_t i = 1; i < along.size(); ++i) {
    SidePoints own;
    if (i + 1 == along.size()) own[1] = sides.at((side + 1) % 3);
    if (i == 1) own[2] = sides.at((side + 2) % 3);
    split(mesh, {{along[i - 1], along[i], across}, triangle.material}, std::move(own));
  }
}

}  // namespace

Mesh without_t_junctions(Mesh mesh, double tolerance, std::vector<uint32_t>& from) {
  std::vector<SidePoints> points = points_on_sides(mesh, tolerance);
  const std::vector<Triangle> whole = std::exchange(mesh.triangles, {});
  from.clear();
  for (uint32_t i = 0; i < whole.size(); ++i) {
    split(mesh, whole[i], std::move(points[i]));
    from.resize(mesh.triangles.size(), i);
  }
  return mesh;
}

}  // namespace vatbake::sim
