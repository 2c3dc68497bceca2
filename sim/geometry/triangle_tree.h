// Rays and nearest points against a set of triangles.
#pragma once

#include <optional>
#include <vector>

#include "sim/geometry/box_tree.h"
#include "sim/geometry/distance.h"

namespace vatbake {

struct Hit {
  double distance = 0;
  uint32_t triangle = 0;
  bool is_front = false;  // the ray's origin or the point is in front of the triangle
};

class TriangleTree {
 public:
  explicit TriangleTree(std::vector<TrianglePoints> triangles);

  [[nodiscard]] const std::vector<TrianglePoints>& triangles() const { return triangles_; }
  [[nodiscard]] const BoxTree& boxes() const { return boxes_; }

  /// Every triangle that the ray meets, nearest first. `direction` is of unit length.
  [[nodiscard]] std::vector<Hit> hits(const Vec3& origin, const Vec3& direction) const;
  [[nodiscard]] std::optional<Hit> first_hit(const Vec3& origin, const Vec3& direction) const;

  /// Infinitely far if there are no triangles.
  [[nodiscard]] Hit nearest(const Vec3& point) const;

 private:
  template <class Visit>
  void cast(const Vec3& origin, const Vec3& direction, const double& reach, Visit visit) const;

  std::vector<TrianglePoints> triangles_;
  BoxTree boxes_;
};

/// How many closed surfaces hold the origin of the ray that made these hits.
[[nodiscard]] int winding_of(std::span<const Hit> hits);

}  // namespace vatbake
