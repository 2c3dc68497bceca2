// FBX's rotations: three angles in degrees, applied about fixed axes in a node's own order.
#pragma once

#include "sim/geometry/math.h"

namespace vatbake::io::fbx {

/// As FBX numbers them. The first axis named is applied first.
enum class AxisOrder { xyz, xzy, yzx, yxz, zxy, zyx };

[[nodiscard]] Quat from_degrees(const Vec3& angles, AxisOrder order = AxisOrder::xyz);

/// Of the angles that give this turn, the nearest to `near`.
[[nodiscard]] Vec3 euler_degrees(const Quat& turn, const Vec3& near = Vec3(0),
                                 AxisOrder order = AxisOrder::xyz);

}  // namespace vatbake::io::fbx
