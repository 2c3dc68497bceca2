#include "sim/scene/transform.h"

#include <Imath/ImathMatrixAlgo.h>

namespace vatbake {

Transform relative(const Transform& parent, const Transform& world) {
  Vec3 shrink;
  for (int i = 0; i < 3; ++i) shrink[i] = parent.scale[i] == 0 ? 0 : 1 / parent.scale[i];
  return {rotate(~parent.turn, world.move - parent.move) * shrink,
          mirrored(~parent.turn * world.turn, parent.scale), world.scale * shrink};
}

Transform factors_of(const Mat4& matrix) {
  std::array<Vec3, 3> axes;
  for (size_t i = 0; i < 3; ++i) axes[i] = {matrix.x[i][0], matrix.x[i][1], matrix.x[i][2]};
  const double sign = axes[0].cross(axes[1]).dot(axes[2]) < 0 ? -1 : 1;
  const Vec3 x = axes[0] == Vec3(0) ? Vec3(1, 0, 0) : axes[0].normalized() * sign;
  const Vec3 z = x.cross(axes[1]) == Vec3(0) ? perpendicular(x) : x.cross(axes[1]).normalized();
  const Vec3 y = z.cross(x);
  const Mat4 turn(x.x, x.y, x.z, 0, y.x, y.y, y.z, 0, z.x, z.y, z.z, 0, 0, 0, 0, 1);
  return {matrix.translation(),
          Imath::extractQuat(turn).normalized(),
          {axes[0].dot(x), axes[1].dot(y), axes[2].dot(z)}};
}

Vec3 turn_vector(const Quat& turn) {
  const double squared = turn.v.length2() / (turn.r * turn.r);  // the tangent of half the angle
  if (squared <
      4e-3) {  // as between two keys, for which the series is exact to 1e-10 and far quicker
    return turn.v * (2 / turn.r * (1 - squared * (1.0 / 3 - squared * (1.0 / 5 - squared / 7))));
  }
  const double sine = std::sqrt(turn.v.length2());
  return turn.v * (std::copysign(2, turn.r) * std::atan2(sine, std::abs(turn.r)) / sine);
}

Quat from_turn_vector(const Vec3& vector) {
  const double squared = vector.length2() / 4;  // of half the angle
  if (squared < 4e-3) {  // a solver's step, for which the series is exact to 1e-10 and far quicker
    return {1 - squared / 2 * (1 - squared / 12 * (1 - squared / 30)),
            vector * (0.5 - squared / 12 * (1 - squared / 20))};
  }
  return axis_angle(vector, vector.length());
}

Quat slerp(const Quat& a, const Quat& b, double share) {
  if (share == 0 || a == b) return a;
  // Within 4°, the plain mix is off by under 2e-6 rad.
  if (std::abs(a ^ b) > 0.9994 && share >= 0 && share <= 1) return nlerp(a, b, share);
  return a * from_turn_vector(turn_vector(~a * b) * share);
}

Transform mix(const Transform& a, const Transform& b, double share) {
  return {mix(a.move, b.move, share), slerp(a.turn, b.turn, share), mix(a.scale, b.scale, share)};
}

Quat turn_onto(const Vec3& from, const Vec3& to) {
  const double lengths = from.length() * to.length();
  if (lengths == 0) return {};
  const Quat twice(lengths + from.dot(to), from.cross(to));
  return twice.r < 1e-12 * lengths ? Quat(0, perpendicular(from)) : twice.normalized();
}

double twist_about(const Quat& turn, const Vec3& axis) {
  return 2 * std::atan2(turn.v.dot(axis) * (turn.r < 0 ? -1 : 1), std::abs(turn.r));
}

}  // namespace vatbake
