// Where two pieces meet.
#pragma once

#include "sim/geometry/math.h"

namespace vatbake {

struct Bond {
  std::array<uint32_t, 2> pieces{};  // the lower index first
  double area = 0;                   // m²
  Vec3 center{0};                    // of that area, at rest
  Vec3 normal{0, 1, 0};              // unit length, from the first piece into the second
  Mat3 spread{0.0};  // m⁴: the area's second moment, ∫ r rᵀ dA about its centre
};

}  // namespace vatbake
