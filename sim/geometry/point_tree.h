// Nearest neighbours among points.
#pragma once

#include "sim/geometry/box_tree.h"

namespace vatbake {

class PointTree {
 public:
  explicit PointTree(std::vector<Vec3> points);

  /// The indices of up to `count` points, nearest first.
  [[nodiscard]] std::vector<uint32_t> nearest(const Vec3& point, size_t count) const;

  template <class Visit>
  void within(const Vec3& point, double radius, Visit visit) const {
    boxes_.search(grown(point, radius), [&](uint32_t i) {
      if ((points_[i] - point).length2() <= radius * radius) visit(i);
    });
  }

 private:
  std::vector<Vec3> points_;
  BoxTree boxes_;
};

/// The indices of `count` of the points, each the farthest from those before it.
[[nodiscard]] std::vector<size_t> spread_out(std::span<const Vec3> points, size_t count);

}  // namespace vatbake
