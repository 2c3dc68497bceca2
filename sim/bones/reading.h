// Reads a chain's rows from its bodies. A step tries several poses and needs the value of each row
// in them, but it needs gradients only at its start, and only of the active rows.
#pragma once

#include "sim/bones/rows.h"

namespace vatbake::sim {

/// A chain at one instant.
struct ChainPose {
  std::span<const Link> links;
  std::span<const BodyState> bodies;
  const Drive& drive;
};

/// A body's velocity and spin, or a gradient against them.
struct Spatial {
  Vec3 linear{0};
  Vec3 angular{0};

  [[nodiscard]] double dot(const Spatial& other) const {
    return linear.dot(other.linear) + angular.dot(other.angular);
  }
};

struct Gradient {
  Spatial body;
  Spatial parent;  // the link before, on which only a joint's rows act
};

/// How far a link has moved and turned from where the animation puts it on the link before.
[[nodiscard]] Transform deviation_of(const ChainPose& chain, size_t link);

/// Reads the `wanted` rows, which must be in rising order. Friction has no value, and reads 0.
void read_values(const ChainPose& chain, std::span<const Row> rows, std::span<const size_t> wanted,
                 std::span<double> values);

/// Gives the gradients of the rows of one link, except for friction.
class GradientReader {
 public:
  GradientReader(const ChainPose& chain, size_t link);

  [[nodiscard]] Gradient read(const Row& row) const;

 private:
  [[nodiscard]] Vec3 arm_to(const Vec3& point) const;

  const Link& link_;
  const BodyState& body_;
  const Drive& drive_;
  Mat3 axes_;  // of the joint, as the animation would have it
  Quat turn_;  // of the body, from those axes
  Mat3 spring_axes_;
  Vec3 arm_;  // from the centre to the joint
  Vec3 parent_arm_{0};
};

}  // namespace vatbake::sim
