// Nearest points and distances between points, segments, triangles and boxes.
#pragma once

#include <array>
#include <optional>

#include "sim/geometry/math.h"

namespace vatbake {

[[nodiscard]] Vec3 nearest_on_segment(const Vec3& from, const Vec3& to, const Vec3& point);
[[nodiscard]] Vec3 nearest_on_triangle(const TrianglePoints& triangle, const Vec3& point);

/// The weights of the corners that give the foot of `point` on the triangle's plane.
[[nodiscard]] Vec3 barycentric(const TrianglePoints& triangle, const Vec3& point);

/// How many times `direction` it is from `origin` to the triangle, if the ray meets it.
[[nodiscard]] std::optional<double> ray_distance(const TrianglePoints& triangle, const Vec3& origin,
                                                 const Vec3& direction);

/// Whether two triangles cross, or come within `gap` of each other.
[[nodiscard]] bool are_within(const TrianglePoints& a, const TrianglePoints& b, double gap);

/// 0 if they overlap. A point converts to a box.
[[nodiscard]] inline double squared_gap(const Box3& a, const Box3& b) {
  double sum = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const double gap = std::max({a.min[axis] - b.max[axis], b.min[axis] - a.max[axis], 0.0});
    sum += gap * gap;
  }
  return sum;
}

}  // namespace vatbake
