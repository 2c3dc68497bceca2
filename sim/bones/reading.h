// Reads a chain's rows from its bodies. A step tries several poses and needs the value of each row
// in them, but it needs gradients only at its start, and only of the active rows.
#pragma once

#include "sim/bones/banded.h"
#include "sim/bones/rows.h"

namespace vatbake::sim {

/// How far a link has moved and turned from where the animation puts it on the link before.
struct Deviation {
  Vec3 move{0};
  Quat turn;
  Vec3 angles{0};  // that turn, as its axis times its angle
  Quat frame;      // the joint's axes, as the animation would have them
};

/// Chains at one instant.
struct ChainPose {
  std::span<const Link> links;
  std::span<const BodyState> bodies;
  std::span<const Deviation> deviations;
  const DriveView& drive;
};

[[nodiscard]] inline Spatial spatial(const Vec3& linear, const Vec3& angular) {
  return {linear.x, linear.y, linear.z, angular.x, angular.y, angular.z};
}
[[nodiscard]] inline Vec3 linear_of(const Spatial& s) {
  return {s[0], s[1], s[2]};
}
[[nodiscard]] inline Vec3 angular_of(const Spatial& s) {
  return {s[3], s[4], s[5]};
}

/// Gives a value's rate from the velocities and spins of one link or two.
struct Gradient {
  Spatial on_link{};
  Spatial on_other{};
  size_t link = 0;
  size_t other = 0;  // an earlier link, or the same one if there is no second
  bool is_angular = false;

  [[nodiscard]] bool has_other() const { return other != link; }
  [[nodiscard]] double rate(std::span<const BodyState> bodies) const;
};

/// The gradient of the sum of two points' places, each measured along its own direction.
[[nodiscard]] Gradient gradient_of(std::span<const BodyState> bodies, const Anchor& first,
                                   const Vec3& first_way, const Anchor& second,
                                   const Vec3& second_way);

/// The bodies at rest in the animated pose.
[[nodiscard]] std::vector<BodyState> animated_bodies(std::span<const Link> links,
                                                     const DriveView& drive);

void find_deviations(std::span<const Link> links, std::span<const BodyState> bodies,
                     const DriveView& drive, std::span<Deviation> deviations);

[[nodiscard]] double value_of(const Row& row, const ChainPose& chain);

/// Gives the gradients of the rows of one link.
class GradientReader {
 public:
  GradientReader(const ChainPose& chain, size_t link);

  void read(const Row& row, Gradient& gradient) const;

 private:
  void read_turning(const Vec3& axis, Gradient& gradient) const;

  const ChainPose& chain_;
  size_t link_;
  bool has_parent_;
  Mat3 to_world_;  // each of these three takes a vector from the joint's axes
  Mat3 to_body_;
  Mat3 to_parent_;
  Mat3 spring_axes_;
  Vec3 parent_arm_;  // from the parent's centre to the joint, in the parent's axes
};

}  // namespace vatbake::sim
