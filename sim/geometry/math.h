// Everything is right-handed and Y up, in metres, seconds and radians.
// Imath multiplies row vectors, so `point * a * b` applies a first.
#pragma once

#include <Imath/ImathBox.h>
#include <Imath/ImathMatrix.h>
#include <Imath/ImathQuat.h>
#include <Imath/ImathVec.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <span>
#include <vector>

namespace vatbake {

using Vec2 = Imath::V2d;
using Vec3 = Imath::V3d;
using Vec2f = Imath::V2f;
using Vec3f = Imath::V3f;
using Vec4f = Imath::V4f;
using Quat = Imath::Quatd;
using Mat3 = Imath::M33d;
using Mat4 = Imath::M44d;
using Box3 = Imath::Box3d;
using TrianglePoints = std::array<Vec3, 3>;

inline constexpr double pi = std::numbers::pi;
inline constexpr double degree = pi / 180;
inline constexpr double earth_gravity = 9.81;  // m/s²

/// A unit direction along which no modelled wall or edge is likely to run.
inline const Vec3 slant = Vec3(0.5413, 0.6931, 0.4759).normalized();

template <class T>
[[nodiscard]] T mix(const T& a, const T& b, double share) {
  return a + (b - a) * share;
}

/// From 0 to 1 with no kink, as `elapsed` goes from 0 to `length`.
[[nodiscard]] inline double eased(double elapsed, double length) {
  const double t =
      length > 0 ? std::clamp(elapsed / length, 0.0, 1.0) : static_cast<double>(elapsed >= 0);
  return t * t * (3 - 2 * t);
}

template <class Vector>
[[nodiscard]] bool is_finite(const Vector& v) {
  for (int i = 0; i < static_cast<int>(Vector::dimensions()); ++i) {
    if (!std::isfinite(v[i])) return false;
  }
  return true;
}

[[nodiscard]] inline Vec3 xyz(const Vec4f& v) {
  return {v.x, v.y, v.z};
}

[[nodiscard]] inline Vec3 row_of(const Mat3& matrix, int index) {
  return {matrix[index][0], matrix[index][1], matrix[index][2]};
}

/// `other * cross_matrix(v)` is `v.cross(other)`.
[[nodiscard]] inline Mat3 cross_matrix(const Vec3& v) {
  return {0, v.z, -v.y, -v.z, 0, v.x, v.y, -v.x, 0};
}

[[nodiscard]] inline Vec3 rotate(const Quat& q, const Vec3& v) {
  const Vec3 twice = q.v.cross(v) * 2;
  return v + twice * q.r + q.v.cross(twice);
}

[[nodiscard]] inline Quat axis_angle(const Vec3& axis, double angle) {
  return {std::cos(angle / 2), axis.normalized() * std::sin(angle / 2)};
}

/// Turns about X, then Y, then Z, all fixed axes.
[[nodiscard]] inline Quat from_euler(const Vec3& angles) {
  return axis_angle({0, 0, 1}, angles.z) * axis_angle({0, 1, 0}, angles.y) *
         axis_angle({1, 0, 0}, angles.x);
}

/// As `std::atan2`, in about half its time.
[[nodiscard]] inline double angle_of(double y, double x) {
  if (!(x > 0)) return std::atan2(y, x);
  const double tangent = y / x;
  const double squared = tangent * tangent;
  if (squared >= 4e-3) return std::atan(tangent);
  // Small angles, such as those between two keys, use a series that is exact to 1e-10.
  return tangent * (1 - squared * (1.0 / 3 - squared * (0.2 - squared * (1.0 / 7))));
}

/// The smaller turn from one unit quaternion to another, from 0 to π.
[[nodiscard]] inline double angle_between(const Quat& a, const Quat& b) {
  const Quat turn = ~a * b;
  return 2 * std::atan2(turn.v.length(), std::abs(turn.r));
}

/// Mixes and normalises, the short way round, as the shaders do.
[[nodiscard]] inline Quat nlerp(const Quat& a, const Quat& b, double share) {
  return mix(a, (a ^ b) < 0 ? -b : b, share).normalized();
}

/// Scales, then turns, then moves.
[[nodiscard]] inline Mat4 compose(const Vec3& move, const Quat& turn = {},
                                  const Vec3& scale = Vec3(1)) {
  return Mat4().setScale(scale) * turn.toMatrix44() * Mat4().setTranslation(move);
}

/// Some unit vector at a right angle to `v`.
[[nodiscard]] inline Vec3 perpendicular(const Vec3& v) {
  return v.cross(std::abs(v.x) < std::abs(v.y) ? Vec3(1, 0, 0) : Vec3(0, 1, 0)).normalized();
}

/// Takes a rounding error out of a unit quaternion's length, with no square root.
[[nodiscard]] inline Quat renormalized(const Quat& q) {
  return q * (1.5 - 0.5 * (q.r * q.r + q.v.length2()));
}

[[nodiscard]] inline Box3 bounds_of(std::span<const Vec3> points) {
  Box3 box;
  for (const Vec3& point : points) box.extendBy(point);
  return box;
}

[[nodiscard]] inline Box3 grown(const Box3& box, double by) {
  return {box.min - Vec3(by), box.max + Vec3(by)};
}

[[nodiscard]] inline Vec3 center_of(const TrianglePoints& corners) {
  return (corners[0] + corners[1] + corners[2]) / 3;
}

/// Points out of the front, and is as long as the triangle's area.
[[nodiscard]] inline Vec3 area_vector(const TrianglePoints& corners) {
  return (corners[1] - corners[0]).cross(corners[2] - corners[0]) / 2;
}

/// The length of a triangle's longest side, and the two triangles that halving that side leaves.
[[nodiscard]] std::pair<double, std::array<TrianglePoints, 2>> halves_of(
    const TrianglePoints& corners);

[[nodiscard]] inline double longest_side(const Box3& box) {
  return box.size()[static_cast<int>(box.majorAxis())];
}

/// The rotation whose axes are the eigenvectors of a symmetric matrix.
[[nodiscard]] Quat principal_axes(Mat3 symmetric);

[[nodiscard]] double median(std::vector<double> values);

}  // namespace vatbake
