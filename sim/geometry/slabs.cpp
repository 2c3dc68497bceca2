#include "sim/geometry/slabs.h"

#include <limits>

#include "sim/core/assert.h"

namespace vatbake {
namespace {

const std::array<Vec3, Slabs::axes>& slab_axes() {
  static const std::array<Vec3, Slabs::axes> axes = [] {
    std::array<Vec3, Slabs::axes> all{{{1, 0, 0},
                                       {0, 1, 0},
                                       {0, 0, 1},
                                       {1, 1, 0},
                                       {1, -1, 0},
                                       {1, 0, 1},
                                       {1, 0, -1},
                                       {0, 1, 1},
                                       {0, 1, -1},
                                       {1, 1, 1},
                                       {1, 1, -1},
                                       {1, -1, 1},
                                       {1, -1, -1}}};
    for (Vec3& axis : all) axis.normalize();
    return all;
  }();
  return axes;
}

}  // namespace

Slabs::Slabs() {
  low.fill(std::numeric_limits<double>::infinity());
  high.fill(-std::numeric_limits<double>::infinity());
}

Slabs::Slabs(std::span<const Vec3> points) : Slabs() {
  const std::array<Vec3, axes>& directions = slab_axes();
  for (const Vec3& point : points) {
    for (size_t i = 0; i < axes; ++i) {
      low[i] = std::min(low[i], point.dot(directions[i]));
      high[i] = std::max(high[i], point.dot(directions[i]));
    }
  }
}

void Slabs::extend_by(const Slabs& other) {
  for (size_t i = 0; i < axes; ++i) {
    low[i] = std::min(low[i], other.low[i]);
    high[i] = std::max(high[i], other.high[i]);
  }
}

double gap_between(const Slabs& a, const Slabs& b) {
  double gap = -std::numeric_limits<double>::infinity();
  for (size_t i = 0; i < Slabs::axes; ++i)
    gap = std::max({gap, a.low[i] - b.high[i], b.low[i] - a.high[i]});
  return gap;
}

Polytope polytope_of(const Slabs& slabs) {
  VATBAKE_ASSERT(!slabs.is_empty());
  Polytope polytope = box_polytope(slabs.box());
  // A plane that only grazes an edge would leave a face with no area.
  const double slack = 1e-3 * longest_side(slabs.box());
  for (size_t i = 3; i < Slabs::axes; ++i) {
    clip(polytope, {slab_axes()[i], slabs.high[i] + slack});
    clip(polytope, {-slab_axes()[i], slack - slabs.low[i]});
  }
  return polytope;
}

}  // namespace vatbake
