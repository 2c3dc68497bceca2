// Capsules and limited joints, built from a skeleton, its skin and its clips.
#pragma once

#include "sim/pose/node.h"
#include "sim/pose/playback.h"
#include "sim/pose/scope.h"

namespace vatbake::sim {

struct SegmentOverride {
  std::vector<std::string> bones;
  std::optional<double> radius;  // m
  std::optional<double> mass;    // kg
  std::optional<double> swing;   // rad each way
  std::optional<double> twist;   // rad each way
};

struct Ragdoll {
  static constexpr NodeTraits traits{.name = "ragdoll", .is_simulated = true, .meets_ground = true};

  double start = 0;               // s
  double blend_in = 0.1;          // s
  Vec3 push{0};                   // m/s, given to the upper body
  Signal strength = constant(0);  // of the motors, from 0 to 1
  std::optional<ClipUse> follow;  // what they pull toward; by default the incoming pose
  double friction = 0.7;
  std::vector<std::string> except;  // bones that get no body, with all below them
  std::vector<SegmentOverride> segments;
  std::vector<ClipUse> get_ups;
  double longest_fall = 5;  // s, before it gets up whether at rest or not
  double blend_out = 0.5;   // s
};

/// Vectors are in the bone's axes.
struct Segment {
  size_t bone = 0;
  std::optional<size_t> parent;  // among the segments
  Vec3 from{0};                  // the capsule's ends
  Vec3 to{0};
  double radius = 0;
  double mass = 0;

  Quat axes;   // the joint's: X is its main bend, and Y runs along the bone
  Quat seat;   // the middle of its range, in the parent's axes
  Box3 range;  // of `joint_angles`
};

/// About the joint's X, Y and Z, as Bullet measures them.
[[nodiscard]] Vec3 joint_angles(const Segment& segment, const Quat& parent_turn, const Quat& turn);

/// The hips first. A joint's range is all that the rig's clips and the take's hand-over use, and
/// more.
[[nodiscard]] std::vector<Segment> build_doll(const Ragdoll& node, const Scope& scope);

[[nodiscard]] Settings settings_of(SegmentOverride& segment);
[[nodiscard]] Settings settings_of(Ragdoll& node);

}  // namespace vatbake::sim
