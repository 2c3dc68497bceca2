// Convex solids with polygonal faces, built by cutting a box with planes.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sim/geometry/math.h"

namespace vatbake {

struct Plane {
  Vec3 normal{0, 1, 0};  // unit length, pointing outside
  double offset = 0;

  [[nodiscard]] double distance(const Vec3& point) const { return normal.dot(point) - offset; }
};

struct Polytope {
  struct Face {
    Plane plane;
    std::vector<uint32_t> corners;  // anticlockwise, seen from outside
  };
  std::vector<Vec3> vertices;
  std::vector<Face> faces;
};

[[nodiscard]] Polytope box_polytope(const Box3& box);

/// How far the farthest point lies along `direction`.
[[nodiscard]] double reach_along(std::span<const Vec3> points, const Vec3& direction);

/// Cuts away what lies outside `plane`. That may leave nothing.
void clip(Polytope& polytope, const Plane& plane);

/// The polytope with every face moved inward by `depth`.
[[nodiscard]] Polytope shrunk(const Polytope& polytope, double depth);

}  // namespace vatbake
