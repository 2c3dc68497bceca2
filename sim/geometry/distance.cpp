#include "sim/geometry/distance.h"

namespace vatbake {
namespace {

/// Whether the segments pass within `gap` somewhere between their ends.
bool pass_within(const Vec3& a, const Vec3& along_a, const Vec3& b, const Vec3& along_b,
                 double gap) {
  const Vec3 normal = along_a.cross(along_b);
  const double scale = normal.length2();
  const double apart = normal.dot(b - a);
  if (scale == 0 || apart * apart > gap * gap * scale) return false;
  const double on_a = (b - a).cross(along_b).dot(normal);
  const double on_b = (b - a).cross(along_a).dot(normal);
  return on_a >= 0 && on_a <= scale && on_b >= 0 && on_b <= scale;
}

bool is_beyond_plane(const TrianglePoints& a, const TrianglePoints& b, double gap) {
  const Vec3 normal = (b[1] - b[0]).cross(b[2] - b[0]).normalized();
  const auto [low, high] =
      std::minmax({normal.dot(a[0] - b[0]), normal.dot(a[1] - b[0]), normal.dot(a[2] - b[0])});
  return low > gap || high < -gap;
}

bool rim_reaches(const TrianglePoints& a, const TrianglePoints& b, double gap) {
  for (size_t i = 0; i < 3; ++i) {
    if (ray_distance(b, a[i], a[(i + 1) % 3] - a[i]).value_or(2) <= 1) return true;
    if ((nearest_on_triangle(b, a[i]) - a[i]).length2() <= gap * gap) return true;
  }
  return false;
}

}  // namespace

Vec3 nearest_on_segment(const Vec3& from, const Vec3& to, const Vec3& point) {
  const double reach = (point - from).dot(to - from);
  return reach <= 0 ? from : mix(from, to, std::min(reach / (to - from).length2(), 1.0));
}

Vec3 barycentric(const TrianglePoints& triangle, const Vec3& point) {
  const auto& [a, b, c] = triangle;
  const Vec3 normal = (b - a).cross(c - a);
  if (normal.length2() == 0) return {1, 0, 0};
  const double for_b = (point - a).cross(c - a).dot(normal) / normal.length2();
  const double for_c = (b - a).cross(point - a).dot(normal) / normal.length2();
  return {1 - for_b - for_c, for_b, for_c};
}

Vec3 nearest_on_triangle(const TrianglePoints& triangle, const Vec3& point) {
  const auto& [a, b, c] = triangle;
  const Vec3 weights = barycentric(triangle, point);
  if (weights.x > 0 && weights.y > 0 && weights.z > 0)
    return a + (b - a) * weights.y + (c - a) * weights.z;
  Vec3 nearest = nearest_on_segment(a, b, point);
  for (const Vec3& other : {nearest_on_segment(b, c, point), nearest_on_segment(c, a, point)}) {
    if ((other - point).length2() < (nearest - point).length2()) nearest = other;
  }
  return nearest;
}

// Möller and Trumbore, 1997.
std::optional<double> ray_distance(const TrianglePoints& triangle, const Vec3& origin,
                                   const Vec3& direction) {
  const Vec3 ab = triangle[1] - triangle[0];
  const Vec3 ac = triangle[2] - triangle[0];
  const Vec3 across = direction.cross(ac);
  const double determinant = ab.dot(across);
  // A ray in the triangle's plane would hit or miss by rounding alone.
  if (determinant * determinant <= 1e-20 * ab.length2() * ac.length2() * direction.length2())
    return std::nullopt;
  const Vec3 from = (origin - triangle[0]) / determinant;
  const double u = from.dot(across);
  if (u < 0 || u > 1) return std::nullopt;
  const Vec3 up = from.cross(ab);
  const double v = direction.dot(up);
  const double distance = ac.dot(up);
  return v < 0 || u + v > 1 || distance < 0 ? std::nullopt : std::optional(distance);
}

bool are_within(const TrianglePoints& a, const TrianglePoints& b, double gap) {
  if (is_beyond_plane(a, b, gap) || is_beyond_plane(b, a, gap)) return false;
  if (rim_reaches(a, b, gap) || rim_reaches(b, a, gap)) return true;
  for (size_t i = 0; i < 3; ++i) {
    for (size_t j = 0; j < 3; ++j) {
      if (pass_within(a[i], a[(i + 1) % 3] - a[i], b[j], b[(j + 1) % 3] - b[j], gap)) return true;
    }
  }
  return false;
}

}  // namespace vatbake
