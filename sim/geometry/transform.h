// Scale, then turn, then move: the form that animation keys and blends.
#pragma once

#include "sim/geometry/math.h"

namespace vatbake {

struct Transform {
  Vec3 move{0};
  Quat turn;
  Vec3 scale{1};

  bool operator==(const Transform&) const = default;

  [[nodiscard]] Vec3 operator()(const Vec3& point) const {
    return move + rotate(turn, point * scale);
  }
  [[nodiscard]] Mat4 matrix() const { return compose(move, turn, scale); }
};

/// A turn as it looks through a scale with negative parts.
[[nodiscard]] inline Quat mirrored(const Quat& turn, const Vec3& scale) {
  if (scale.x >= 0 && scale.y >= 0 && scale.z >= 0) return turn;
  const Vec3 sign(scale.x < 0 ? -1 : 1, scale.y < 0 ? -1 : 1, scale.z < 0 ? -1 : 1);
  return {turn.r, turn.v * sign * (sign.x * sign.y * sign.z)};
}

/// Exact, except that the shear under a parent with uneven scale is left out.
[[nodiscard]] inline Transform within(const Transform& parent, const Transform& local) {
  return {parent(local.move), parent.turn * mirrored(local.turn, parent.scale),
          parent.scale * local.scale};
}

/// The local transform that `within` would take to `world`.
[[nodiscard]] Transform relative(const Transform& parent, const Transform& world);

[[nodiscard]] Transform factors_of(const Mat4& matrix);

/// The axis times the angle, from 0 to π.
[[nodiscard]] inline Vec3 turn_vector(const Quat& turn) {
  const double sine = std::sqrt(turn.v.length2());
  if (sine == 0) return Vec3(0);
  return turn.v * (std::copysign(2, turn.r) / sine * angle_of(sine, std::abs(turn.r)));
}

[[nodiscard]] inline Quat from_turn_vector(const Vec3& vector) {
  const double squared = vector.length2() / 4;  // of half the angle
  if (squared >= 4e-3) return axis_angle(vector, vector.length());
  // Small turns, such as those of a solver's step, use a series that is exact to 1e-10.
  return {1 - squared * (0.5 - squared * (1.0 / 24 - squared * (1.0 / 720))),
          vector * (0.5 - squared * (1.0 / 12 - squared * (1.0 / 240)))};
}

/// At an even rate, the short way round. `share` may lie outside 0 to 1.
[[nodiscard]] inline Quat slerp(const Quat& a, const Quat& b, double share) {
  if (share == 0 || a == b) return a;
  // Within 4°, the plain mix is off by under 2e-6 rad.
  if (std::abs(a ^ b) > 0.9994 && share >= 0 && share <= 1) return nlerp(a, b, share);
  return a * from_turn_vector(turn_vector(~a * b) * share);
}

[[nodiscard]] Transform mix(const Transform& a, const Transform& b, double share);

/// The least turn that points `from` along `to`.
[[nodiscard]] Quat turn_onto(const Vec3& from, const Vec3& to);

/// How far a turn goes round a unit axis, from -π to π.
[[nodiscard]] inline double twist_about(const Quat& turn, const Vec3& axis) {
  return 2 * angle_of(turn.v.dot(axis) * (turn.r < 0 ? -1 : 1), std::abs(turn.r));
}

}  // namespace vatbake
