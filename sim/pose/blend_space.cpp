// Gradient band interpolation (Johansen, 2009). For samples at the points p(i), and a point p:
//
//   h(i) = max(0, min over j ≠ i of 1 − (p − p(i)) · (p(j) − p(i)) / |p(j) − p(i)|²)
//   w(i) = h(i) / Σ h
//
// w(i) is the weight of sample i. Each axis is first divided by the samples' extent along it, so
// that its unit does not matter. If the samples fill a grid, h(i) is instead the product of the h
// along x alone and the h along y alone, which is bilinear interpolation.
#include "sim/pose/blend_space.h"

#include <set>

#include "sim/core/assert.h"

namespace vatbake::sim {
namespace {

/// h for the sample at `own`, with each axis multiplied by `scale`.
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
  VATBAKE_ASSERT(!points.empty());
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
