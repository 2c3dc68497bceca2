#include "sim/geometry/transform.h"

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

Transform mix(const Transform& a, const Transform& b, double share) {
  return {mix(a.move, b.move, share), slerp(a.turn, b.turn, share), mix(a.scale, b.scale, share)};
}

Quat turn_onto(const Vec3& from, const Vec3& to) {
  const double lengths = from.length() * to.length();
  if (lengths == 0) return {};
  const Quat twice(lengths + from.dot(to), from.cross(to));
  return twice.r < 1e-12 * lengths ? Quat(0, perpendicular(from)) : twice.normalized();
}

}  // namespace vatbake
