// A VRM file's spring bones, in its own terms. Lengths and offsets are in their node's space.
#pragma once

#include <optional>
#include <vector>

#include "sim/geometry/math.h"

namespace vatbake::io {

struct SpringCollider {
  size_t node = 0;
  Vec3 offset{0};
  std::optional<Vec3> tail;    // of a capsule
  std::optional<Vec3> normal;  // of a plane
  double radius = 0;
  bool keeps_in = false;
};

struct SpringJoint {
  size_t node = 0;
  std::optional<size_t> tail;
  std::optional<size_t> center;  // the node whose motion it does not feel
  double radius = 0;
  double stiffness = 1;  // m/s toward its rest direction, added in each frame
  double drag = 0.5;     // the share of its speed lost in each frame
  Vec3 gravity{0};       // m/s, added in each frame
  std::vector<size_t> colliders;
};

struct Springs {
  std::vector<SpringCollider> colliders;
  std::vector<SpringJoint> joints;  // each after its parent
};

}  // namespace vatbake::io
