#include "sim/ragdoll/ragdoll.h"

#include <Imath/ImathMatrixAlgo.h>

#include <utility>

#include "sim/core/names.h"
#include "sim/pose/humanoid.h"

namespace vatbake::sim {
namespace {

// As shares of the skeleton's size. Smaller bones, such as fingers and jewellery, get no segment.
constexpr double least_length = 0.045;
constexpr double least_radius = 0.012;

constexpr double density = 1000;   // kg/m³
constexpr double lightest = 0.03;  // of the heaviest segment's mass; less makes joints stretch
constexpr int poses_a_clip = 8;
constexpr double most_twist = 75 * degree;       // the angles are singular at 90°
constexpr double widest_straddle = 50 * degree;  // between a limp person's thighs

Segment capsule_of(size_t bone, const Rig& rig) {
  const Vec3 tip = tip_of(rig, bone);
  const Box3& skin = rig.skin[bone];
  if (skin.isEmpty())
    return {.bone = bone, .from = tip * 0.2, .to = tip * 0.8, .radius = 0.2 * tip.length()};
  Vec3 size = skin.size();
  Vec3 along(0);
  const auto major = static_cast<int>(skin.majorAxis());
  along[major] = 1;
  if (!rig.children[bone].empty() && std::abs(tip.normalized()[major]) > 0.9)
    along = tip.normalized();
  const double length = std::exchange(size[major], 0);
  const double radius = (size.x + size.y + size.z) / 4;
  const Vec3 half = along * std::max(length / 2 - radius, 0.0);
  return {.bone = bone, .from = skin.center() - half, .to = skin.center() + half, .radius = radius};
}

bool is_large(size_t bone, const Rig& rig) {
  const Segment capsule = capsule_of(bone, rig);
  return (capsule.to - capsule.from).length() + 2 * capsule.radius > least_length * rig.size &&
         capsule.radius > least_radius * rig.size &&
         (!rig.skin[bone].isEmpty() || !rig.children[bone].empty());
}

/// The bones from the hips down, each after its parent. A detached part hangs from its carrier.
std::vector<Segment> jointed_bones(const Rig& rig, std::span<const size_t> stops) {
  const std::vector<DetachedPart> parts = detached_parts(rig);
  std::vector<Segment> all{capsule_of(rig.hips, rig)};
  const auto add = [&](size_t bone, size_t parent_bone) {
    const auto parent =
        static_cast<size_t>(std::ranges::find(all, parent_bone, &Segment::bone) - all.begin());
    if (parent == all.size() || !rig.is_bone[bone] || std::ranges::count(stops, bone) > 0) return;
    all.emplace_back(capsule_of(bone, rig)).parent = parent;
  };
  const auto add_below = [&](size_t top) {
    for (size_t bone = top + 1; bone < rig.names.size(); ++bone) {
      if (is_within(rig, bone, top)) add(bone, *rig.parents[bone]);
    }
  };
  if (std::ranges::any_of(stops, [&](size_t stop) { return is_within(rig, rig.hips, stop); }))
    return all;
  add_below(rig.hips);
  for (const auto& [bone, carrier] : parts) {
    add(bone, carrier);
    add_below(bone);
  }
  return all;
}

/// The large bones, and those that join them to the hips.
std::vector<Segment> chosen_segments(const Ragdoll& node, const Scope& scope) {
  const std::vector<Segment> all = jointed_bones(scope.rig, scope.bones(node.except));
  std::vector<bool> has_body(all.size());
  for (size_t i = all.size(); i-- > 1;) {
    if (has_body[i] || is_large(all[i].bone, scope.rig))
      has_body[i] = has_body[*all[i].parent] = true;
  }
  std::vector<Segment> segments;
  std::vector<size_t> new_index(all.size());
  for (size_t i = 0; i < all.size(); ++i) {
    if (i > 0 && !has_body[i]) continue;
    new_index[i] = segments.size();
    Segment& segment = segments.emplace_back(all[i]);
    segment.radius = std::max(segment.radius, least_radius * scope.rig.size);
    if (segment.parent) segment.parent = new_index[*segment.parent];
  }
  return segments;
}

void tether_knees(std::span<Segment> segments, const Rig& rig) {
  const BodyParts parts = body_parts_of(rig);
  if (!missing_parts(rig, parts).empty()) return;
  const auto left = std::ranges::find(segments, parts.at("left_upper_leg"), &Segment::bone);
  const auto right = std::ranges::find(segments, parts.at("right_upper_leg"), &Segment::bone);
  if (left == segments.end() || right == segments.end()) return;
  const Vec3 knee = seen_from(rig, left->bone, parts.at("left_lower_leg"));
  left->tether = {
      static_cast<size_t>(right - segments.begin()), knee,
      seen_from(rig, right->bone, parts.at("right_lower_leg")),
      std::max(seen_from(rig, left->bone, right->bone).length(), left->radius + right->radius) +
          2 * knee.length() * std::sin(widest_straddle / 2)};
}

std::vector<Pose> known_poses(const Ragdoll& node, const Scope& scope) {
  std::vector<Pose> poses;
  for (const Clip& clip : scope.rig.clips) {
    for (int i = 0; i < poses_a_clip; ++i) {
      Pose pose = scope.rig.rest;
      sample(clip, duration_of(clip) * i / (poses_a_clip - 1), pose);
      poses.push_back(world_pose(scope.rig, std::move(pose)));
    }
  }
  Pose at_start;
  for (size_t bone = 0; bone < scope.rig.names.size(); ++bone)
    at_start.push_back(scope.take.local_at(bone, node.start));
  poses.push_back(scope.rig.rest_world);
  poses.push_back(world_pose(scope.rig, std::move(at_start)));
  return poses;
}

double margin_for(const std::string& name) {
  const std::array<std::string, 8> hinges{"*shin*",      "*calf*",  "*knee*",      "*forearm*",
                                          "*lower*arm*", "*elbow*", "*lower*leg*", "*toe*"};
  const std::array<std::string, 3> balls{"*arm*", "*thigh*", "*up*leg*"};
  if (matches_any(hinges, lower_case(name))) return 4 * degree;
  return (matches_any(balls, lower_case(name)) ? 30 : 14) * degree;
}

void fit_joint(Segment& segment, size_t parent_bone, std::span<const Pose> poses, const Rig& rig) {
  const auto turn_in = [&](const Pose& pose) {
    return ~pose[parent_bone].turn * pose[segment.bone].turn;
  };
  const Quat rest = turn_in(rig.rest_world);
  const Vec3 along = tip_of(rig, segment.bone).normalized();
  Quat mean(0, 0, 0, 0);
  Mat3 spread(0.0);
  for (const Pose& pose : poses) {
    mean += turn_in(pose) * std::copysign(1.0, turn_in(pose) ^ rest);
    const Vec3 swing = along.cross(turn_vector(~rest * turn_in(pose)).cross(along));
    spread += Imath::outerProduct(swing, swing);
  }
  Vec3 bend;
  Imath::maxEigenVector(spread, bend);
  bend = along.cross(bend).length() < 0.5 ? perpendicular(along)
                                          : along.cross(bend.cross(along)).normalized();
  const Quat upright = turn_onto({0, 1, 0}, along);
  const Vec3 x = rotate(upright, {1, 0, 0});
  segment.axes = axis_angle(along, std::atan2(along.dot(x.cross(bend)), x.dot(bend))) * upright;
  segment.parent_axes = mean.normalized() * segment.axes;
  for (const Pose& pose : poses)
    segment.range.extendBy(joint_angles(segment, pose[parent_bone].turn, pose[segment.bone].turn));
  segment.range = grown(segment.range, margin_for(rig.names[segment.bone]));
  for (int axis = 0; axis < 3; ++axis) {
    const double most = axis == 1 ? most_twist : 0.9 * pi;
    segment.range.min[axis] = std::max(segment.range.min[axis], -most);
    segment.range.max[axis] = std::min(segment.range.max[axis], most);
  }
}

void override_segment(Segment& segment, const SegmentOverride& given) {
  segment.radius = given.radius.value_or(segment.radius);
  segment.mass = given.mass.value_or(segment.mass);
  if (given.swing) segment.tether.reset();
  for (int axis = 0; axis < 3; ++axis) {
    const std::optional<double>& most = axis == 1 ? given.twist : given.swing;
    if (most) segment.range.min[axis] = -(segment.range.max[axis] = *most);
  }
}

}  // namespace

Vec3 joint_angles(const Segment& segment, const Quat& parent_turn, const Quat& turn) {
  const Mat3 m = (~(parent_turn * segment.parent_axes) * turn * segment.axes).toMatrix33();
  return {std::atan2(-m[1][2], m[2][2]), std::asin(std::clamp(m[0][2], -1.0, 1.0)),
          std::atan2(-m[0][1], m[0][0])};
}

std::vector<Segment> build_segments(const Ragdoll& node, const Scope& scope) {
  std::vector<Segment> segments = chosen_segments(node, scope);
  const std::vector<Pose> poses = known_poses(node, scope);
  double heaviest = 0;
  for (Segment& segment : segments) {
    if (segment.parent) fit_joint(segment, segments[*segment.parent].bone, poses, scope.rig);
    segment.mass = density * pi * segment.radius * segment.radius *
                   ((segment.to - segment.from).length() + segment.radius * 4 / 3);
    heaviest = std::max(heaviest, segment.mass);
  }
  for (Segment& segment : segments) segment.mass = std::max(segment.mass, lightest * heaviest);
  tether_knees(segments, scope.rig);
  for (const SegmentOverride& given : node.segments) {
    const std::vector<size_t> bones = scope.bones(given.bones);
    for (Segment& segment : segments) {
      if (std::ranges::count(bones, segment.bone) > 0) override_segment(segment, given);
    }
  }
  return segments;
}

}  // namespace vatbake::sim
