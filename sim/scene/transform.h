// Scale, then turn, then move: the form that animation keys and blends.
#pragma once

#include "sim/scene/math.h"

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
[[nodiscard]] Vec3 turn_vector(const Quat& turn);
[[nodiscard]] Quat from_turn_vector(const Vec3& vector);

/// At an even rate, the short way round. `share` may lie outside 0 to 1.
[[nodiscard]] Quat slerp(const Quat& a, const Quat& b, double share);
[[nodiscard]] Transform mix(const Transform& a, const Transform& b, double share);

/// The least turn that points `from` along `to`.
[[nodiscard]] Quat turn_onto(const Vec3& from, const Vec3& to);

/// How far a turn goes round a unit axis, from -π to π.
[[nodiscard]] double twist_about(const Quat& turn, const Vec3& axis);

}  // namespace vatbake
