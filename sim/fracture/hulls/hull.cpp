// Bullet's hull computer is exact, but on a coarse grid, which breaks flat faces into triangles.
// So its faces only suggest planes. Cutting a box with those, largest first, gives whole faces.
#include "sim/fracture/hulls/hull.h"

#include <Imath/ImathMatrixAlgo.h>
#include <LinearMath/btConvexHullComputer.h>

#include <algorithm>
#include <vector>

namespace vatbake::sim {
namespace {

/// Sweeps the points along each axis on which they span less than `thickness`.
void thicken(std::vector<Vec3>& points, double thickness) {
  const Vec3 size = bounds_of(points).size();
  for (int axis = 0; axis < 3; ++axis) {
    if (size[axis] >= thickness) continue;
    const size_t count = points.size();
    for (size_t i = 0; i < count; ++i) {
      points.push_back(points[i]);
      points[i][axis] -= (thickness - size[axis]) / 2;
      points.back()[axis] += (thickness - size[axis]) / 2;
    }
  }
}

struct Outline {
  std::vector<Vec3> corners;
  std::vector<Vec3> faces;  // area vectors, largest first
};

Outline outline_of(std::span<const Vec3> points) {
  btConvexHullComputer computer;
  computer.compute(&points[0].x, sizeof(Vec3), static_cast<int>(points.size()), 0, 0);
  Outline outline;
  for (int i = 0; i < computer.vertices.size(); ++i) {
    outline.corners.push_back(points[static_cast<size_t>(computer.original_vertex_index[i])]);
  }
  for (int face = 0; face < computer.faces.size(); ++face) {
    const btConvexHullComputer::Edge* first = &computer.edges[computer.faces[face]];
    const btConvexHullComputer::Edge* edge = first;
    Vec3 area(0);
    do {
      area += outline.corners[static_cast<size_t>(edge->getSourceVertex())].cross(
          outline.corners[static_cast<size_t>(edge->getTargetVertex())]);
      edge = edge->getNextEdgeOfFace();
    } while (edge != first);
    if (area != Vec3(0)) outline.faces.push_back(area);
  }
  std::stable_sort(outline.faces.begin(), outline.faces.end(),
                   [](const Vec3& a, const Vec3& b) { return a.length2() > b.length2(); });
  return outline;
}

/// How much a plane must cut off to earn a face, as a share of the hull's width that way.
double least_cut(size_t faces_so_far) {
  const auto crowding = static_cast<double>(faces_so_far) / 14;
  return 1e-4 * std::max(1.0, crowding * crowding * crowding);
}

}  // namespace

Polytope convex_hull(std::span<const Vec3> points, double thickness) {
  // Bullet's grid follows the bounding box, so a thin piece needs the box to lie along it.
  Vec3 middle(0);
  for (const Vec3& point : points) middle += point / static_cast<double>(points.size());
  Mat3 spread(0.0);
  for (const Vec3& point : points) spread += Imath::outerProduct(point - middle, point - middle);
  const Mat3 to_world = principal_axes(spread).toMatrix33();
  const Mat3 to_local = to_world.transposed();
  std::vector<Vec3> local;
  for (const Vec3& point : points) local.push_back((point - middle) * to_local);
  thicken(local, thickness);

  const Outline outline = outline_of(local);
  const Box3 box = bounds_of(local);
  const Vec3 slack = box.size() * 0.05;
  Polytope hull = box_polytope({box.min - slack, box.max + slack});
  for (const Vec3& face : outline.faces) {
    const Vec3 normal = face.normalized();
    const double offset = reach_along(outline.corners, normal);
    const double width = offset + reach_along(outline.corners, -normal);
    if (reach_along(hull.vertices, normal) - offset > least_cut(hull.faces.size()) * width) {
      clip(hull, {normal, offset});
    }
  }

  for (Vec3& vertex : hull.vertices) vertex = vertex * to_world + middle;
  for (auto& [plane, corners] : hull.faces) {
    plane.normal *= to_world;
    plane.offset += plane.normal.dot(middle);
  }
  return hull;
}

}  // namespace vatbake::sim
