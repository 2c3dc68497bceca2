#include "sim/geometry/triangle_tree.h"

#include <algorithm>
#include <limits>
#include <utility>

namespace vatbake {
namespace {

constexpr double endless = std::numeric_limits<double>::infinity();

std::vector<Box3> boxes_of(std::span<const TrianglePoints> triangles) {
  std::vector<Box3> boxes;
  boxes.reserve(triangles.size());
  for (const TrianglePoints& triangle : triangles) boxes.push_back(bounds_of(triangle));
  return boxes;
}

}  // namespace

TriangleTree::TriangleTree(std::vector<TrianglePoints> triangles)
    : triangles_(std::move(triangles)), boxes_(boxes_of(triangles_)) {}

template <class Visit>
void TriangleTree::cast(const Vec3& origin, const Vec3& direction, const double& reach,
                        Visit visit) const {
  const auto inverse = [](double value) { return value == 0 ? 1e100 : 1 / value; };
  const Vec3 pace(inverse(direction.x), inverse(direction.y), inverse(direction.z));
  const auto is_crossed = [&](const Box3& box) {
    const Vec3 a = (box.min - origin) * pace;
    const Vec3 b = (box.max - origin) * pace;
    const double enters = std::max({std::min(a.x, b.x), std::min(a.y, b.y), std::min(a.z, b.z)});
    const double leaves = std::min({std::max(a.x, b.x), std::max(a.y, b.y), std::max(a.z, b.z)});
    return std::max(enters, 0.0) <= std::min(leaves, reach);
  };
  boxes_.search(origin, is_crossed, [&](uint32_t i) {
    if (const auto distance = ray_distance(triangles_[i], origin, direction))
      visit(Hit{*distance, i, area_vector(triangles_[i]).dot(direction) < 0});
  });
}

std::vector<Hit> TriangleTree::hits(const Vec3& origin, const Vec3& direction) const {
  std::vector<Hit> all;
  cast(origin, direction, endless, [&](const Hit& hit) { all.push_back(hit); });
  std::ranges::sort(all, {}, &Hit::distance);
  return all;
}

std::optional<Hit> TriangleTree::first_hit(const Vec3& origin, const Vec3& direction) const {
  Hit first{endless};
  cast(origin, direction, first.distance, [&](const Hit& hit) {
    if (hit.distance < first.distance) first = hit;
  });
  return first.distance < endless ? std::optional(first) : std::nullopt;
}

Hit TriangleTree::nearest(const Vec3& point) const {
  Hit best{endless};
  double least = endless;  // squared
  boxes_.search(
      point, [&](const Box3& box) { return squared_gap(box, point) < least; },
      [&](uint32_t i) {
        const Vec3 away = point - nearest_on_triangle(triangles_[i], point);
        if (away.length2() >= least) return;
        least = away.length2();
        best = {std::sqrt(least), i, area_vector(triangles_[i]).dot(away) > 0};
      });
  return best;
}

int winding_of(std::span<const Hit> hits) {
  int winding = 0;
  for (const Hit& hit : hits) winding += hit.is_front ? -1 : 1;
  return winding;
}

}  // namespace vatbake
