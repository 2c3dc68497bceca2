// The ragdoll node's settings, and its segments: capsules with limited joints, which are built from
// a skeleton, its skin and its clips.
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
  std::optional<ClipUse> follow;  // what the motors pull toward; by default the incoming pose
  double friction = 0.7;
  std::vector<std::string> except;  // bones that get no body, with all below them
  std::vector<SegmentOverride> segments;
  std::vector<ClipUse> get_ups;
  double longest_fall = 5;  // s, before it gets up whether at rest or not
  double blend_out = 0.5;   // s
};

/// Keeps one knee near the other. Each hip's own range is wide enough for a kick, and two such
/// ranges together would allow the splits.
struct KneeTether {
  size_t other = 0;   // an index of a segment
  Vec3 here{0};       // in this bone's axes
  Vec3 there{0};      // in the other's
  double length = 0;  // m
};

/// The rigid body of one bone, and its joint to its parent. Vectors are in the bone's axes.
struct Segment {
  size_t bone = 0;
  std::optional<size_t> parent;  // an index of a segment; the hips have none
  Vec3 from{0};                  // the capsule's ends
  Vec3 to{0};
  double radius = 0;
  double mass = 0;

  Quat axes;         // the joint's axes: X is its main bend, and Y runs along the bone
  Quat parent_axes;  // the joint's axes in its average pose, as the parent bone sees them
  Box3 range;        // rad; the limits of `joint_angles`
  std::optional<KneeTether> tether;
};

/// The joint's angles about its X, Y and Z, as Bullet measures them.
[[nodiscard]] Vec3 joint_angles(const Segment& segment, const Quat& parent_turn, const Quat& turn);

/// The hips come first. Each joint's range covers the rig's clips and the pose in which physics
/// takes over, with a margin.
[[nodiscard]] std::vector<Segment> build_segments(const Ragdoll& node, const Scope& scope);

[[nodiscard]] Settings settings_of(SegmentOverride& segment);
[[nodiscard]] Settings settings_of(Ragdoll& node);

}  // namespace vatbake::sim
