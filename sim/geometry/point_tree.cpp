#include "sim/geometry/point_tree.h"

#include <queue>

#include "sim/core/assert.h"
#include "sim/geometry/distance.h"

namespace vatbake {

PointTree::PointTree(std::vector<Vec3> points)
    : points_(std::move(points)), boxes_(std::vector<Box3>(points_.begin(), points_.end())) {}

std::vector<uint32_t> PointTree::nearest(const Vec3& point, size_t count) const {
  VATBAKE_ASSERT(count > 0);
  std::vector<std::pair<double, uint32_t>> found;  // by squared distance
  const auto may_be_nearer = [&](const Box3& box) {
    return found.size() < count || squared_gap(box, point) <= found.back().first;
  };
  boxes_.search(point, may_be_nearer, [&](uint32_t i) {
    const std::pair entry((points_[i] - point).length2(), i);
    found.insert(std::ranges::upper_bound(found, entry), entry);
    if (found.size() > count) found.pop_back();
  });
  std::vector<uint32_t> indices;
  for (const auto& [distance, i] : found) indices.push_back(i);
  return indices;
}

std::vector<size_t> spread_out(std::span<const Vec3> points, size_t count) {
  VATBAKE_ASSERT(count <= points.size());
  const PointTree tree({points.begin(), points.end()});
  std::vector gaps(points.size(), bounds_of(points).size().length());
  std::priority_queue<std::pair<double, size_t>> waiting;
  for (size_t i = 0; i < points.size(); ++i) waiting.emplace(gaps[i], i);
  std::vector<size_t> chosen;
  while (chosen.size() < count) {
    const auto [gap, next] = waiting.top();
    waiting.pop();
    if (gap > gaps[next]) {  // a point was chosen near it while it waited
      waiting.emplace(gaps[next], next);
      continue;
    }
    const Vec3& point = points[chosen.emplace_back(next)];
    tree.within(point, gap,
                [&](uint32_t i) { gaps[i] = std::min(gaps[i], (points[i] - point).length()); });
  }
  return chosen;
}

}  // namespace vatbake
