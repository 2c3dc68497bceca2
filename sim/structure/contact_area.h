// The face of a bond, as it is gathered from triangles.
#pragma once

#include <Imath/ImathMatrixAlgo.h>

#include "sim/geometry/triangle_tree.h"
#include "sim/scene/bond.h"

namespace vatbake::sim {

/// Sums the area of a contact and its moments, about a point nearby so that no precision is lost.
struct ContactArea {
  Vec3 origin;
  double area = 0;
  Vec3 facing{0};
  Vec3 first{0};
  Mat3 second{0.0};

  void add(const TrianglePoints& corners, const Vec3& normal) {
    const double size = area_vector(corners).length();
    const Vec3 sum = corners[0] + corners[1] + corners[2] - origin * 3;
    Mat3 squares = Imath::outerProduct(sum, sum);
    for (const Vec3& corner : corners)
      squares += Imath::outerProduct(corner - origin, corner - origin);
    area += size;
    facing += normal * size;
    first += sum * (size / 3);
    second += squares * (size / 12);
  }

  [[nodiscard]] Bond bond(std::array<uint32_t, 2> pieces, const Vec3& normal) const {
    const Vec3 offset = first / area;
    return {pieces, area, origin + offset, normal,
            second - Imath::outerProduct(offset, offset) * area};
  }
};

}  // namespace vatbake::sim
