// A quick convex bound: how far points reach along 13 axes, which are those of a cube's faces,
// edges and corners. It is also called a 26-DOP.
#pragma once

#include "sim/geometry/polytope.h"

namespace vatbake {

struct Slabs {
  static constexpr size_t axes = 13;

  Slabs();
  explicit Slabs(std::span<const Vec3> points);

  [[nodiscard]] bool is_empty() const { return low[0] > high[0]; }
  [[nodiscard]] Box3 box() const { return {{low[0], low[1], low[2]}, {high[0], high[1], high[2]}}; }

  void extend_by(const Slabs& other);

  std::array<double, axes> low{};
  std::array<double, axes> high{};
};

/// No more than the true distance between what they hold. Not positive if they overlap.
[[nodiscard]] double gap_between(const Slabs& a, const Slabs& b);

[[nodiscard]] Polytope polytope_of(const Slabs& slabs);

}  // namespace vatbake
