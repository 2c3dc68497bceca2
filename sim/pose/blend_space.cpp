#include "sim/pose/blend_space.h"

#include <set>

namespace vatbake::sim {
namespace {

/// 1 at `own`, and falling to 0 at each other point, as far as `scale` lets each axis count.
double band(std::span<const Vec2> points, const Vec2& own, const Vec2& at, const Vec2& scale) {
  double weight = 1;
  for (const Vec2& other : points) {
    const Vec2 toward = (other - own) * scale;
    if (toward != Vec2(0))
      weight = std::min(weight, 1 - ((at - own) * scale).dot(toward) / toward.length2());
  }
  return std::max(weight, 0.0);
}

}  // namespace

std::vector<double> blend_weights(std::span<const Vec2> points, const Vec2& at) {
  std::set<double> columns;
  std::set<double> rows;
  for (const Vec2& point : points) {
    columns.insert(point.x);
    rows.insert(point.y);
  }
  const bool is_grid = columns.size() * rows.size() == points.size();
  const Vec2 extent(*columns.rbegin() - *columns.begin(), *rows.rbegin() - *rows.begin());
  std::vector<double> weights;
  double sum = 0;
  for (const Vec2& own : points) {
    sum +=
        weights.emplace_back(is_grid ? band(points, own, at, {1, 0}) * band(points, own, at, {0, 1})
                                     : band(points, own, at, Vec2(1) / extent));
  }
  for (double& weight : weights) weight /= sum;
  return weights;
}

}  // namespace vatbake::sim
