#include "io/fbx/euler.h"

#include <Imath/ImathEuler.h>

namespace vatbake::io::fbx {
namespace {

using Euler = Imath::Eulerd;

Euler euler_of(const Vec3& degrees, AxisOrder order) {
  constexpr std::array orders{Euler::XYZ, Euler::XZY, Euler::YZX,
                              Euler::YXZ, Euler::ZXY, Euler::ZYX};
  return {degrees * degree, orders.at(static_cast<size_t>(order)), Euler::XYZLayout};
}

}  // namespace

Quat from_degrees(const Vec3& angles, AxisOrder order) {
  return angles == Vec3(0) ? Quat() : euler_of(angles, order).toQuat();
}

Vec3 euler_degrees(const Quat& turn, const Vec3& near, AxisOrder order) {
  const Euler target = euler_of(near, order);
  Euler angles(turn.toMatrix33(), target.order());
  angles.makeNear(target);
  return angles.toXYZVector() / degree;
}

}  // namespace vatbake::io::fbx
