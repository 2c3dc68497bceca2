// Random points and directions, each spread evenly.
#pragma once

#include "sim/core/random.h"
#include "sim/geometry/math.h"

namespace vatbake {

inline Vec3 random_point(Random& random, const Box3& box) {
  return {random.uniform(box.min.x, box.max.x), random.uniform(box.min.y, box.max.y),
          random.uniform(box.min.z, box.max.z)};
}

inline Vec3 random_point(Random& random, const TrianglePoints& corners) {
  const Vec3 on_side = mix(corners[1], corners[2], random.uniform());
  return mix(corners[0], on_side, std::sqrt(random.uniform()));
}

inline Vec3 random_direction(Random& random) {
  while (true) {
    const Vec3 v = random_point(random, Box3(Vec3(-1), Vec3(1)));
    if (v.length2() <= 1 && v.length2() > 1e-6) return v.normalized();
  }
}

}  // namespace vatbake
