#include "bake/export/sidefx/texels.h"

namespace vatbake::bake::sidefx {
namespace {

constexpr double index_step = 0.25;    // of the position's alpha
constexpr double scale_span = 0.2495;  // of the position's alpha
constexpr double least_turn = 0.001;   // the sine of half of it
constexpr double flag_unit = 0.1;      // m

// Houdini snaps to 0.1 m and marks HDR with 0.5. Both lie on an edge of the shaders' rounding.
constexpr double snap = 0.5;
constexpr double hdr_mark = 0.7;

/// Each of these two is its own inverse, but for Unreal's unit.
Vec3 swap_position(const Vec3& v, Target target) {
  if (target == Target::unreal) return {v.x, v.z, v.y};
  return target == Target::unity ? Vec3(-v.x, v.y, v.z) : v;
}

Vec3 swap_rotation(const Vec3& v, Target target) {
  return target == Target::right_handed ? v : -swap_position(v, target);
}

double unit_of(Target target) {
  return target == Target::unreal ? 100 : 1;
}

/// 0 is w, and 1 to 3 are x to z, as Imath counts too.
int largest_component(const Quat& q) {
  int largest = 0;
  for (int i = 1; i < 4; ++i) largest = std::abs(q[i]) > std::abs(q[largest]) ? i : largest;
  return largest;
}

Quat sign_fixed(const Quat& q) {
  return q[largest_component(q)] < 0 ? -q : q;
}

/// How far a face has been pushed out past a multiple of the unit, from 0 to 1.
double code_in(double outward) {
  const double units = outward / flag_unit;
  return std::max(units - std::floor(units + 2e-3), 0.0);
}

}  // namespace

double turns_between(const Quat& now, const Quat& next) {
  const double half_angle = angle_between(now, next) / 2;
  return std::sin(half_angle) <= least_turn ? 0 : std::copysign(half_angle / pi, now ^ next);
}

Texels encode_pose(const Pose& pose, const Quat& next, Target target) {
  const Quat q = sign_fixed(pose.rotation);
  const int dropped = largest_component(q);
  Vec3 kept = q.v;
  if (dropped > 0) kept[dropped - 1] = q.r;
  const Vec3 at = swap_position(pose.pivot, target) * unit_of(target);
  const Vec3 turn = swap_rotation(kept, target);
  return {Imath::V4d(at.x, at.y, at.z, index_step * dropped + scale_span * (1 - pose.scale)),
          Imath::V4d(turn.x, turn.y, turn.z, turns_between(q, sign_fixed(next)))};
}

Pose decode_pose(const Texels& texels, Target target) {
  const int dropped = static_cast<int>(std::clamp(texels.position.w / index_step, 0.0, 3.0));
  const Vec3 kept = swap_rotation(xyz(texels.rotation), target);
  Quat q(std::sqrt(std::max(1 - kept.length2(), 0.0)), kept);
  std::swap(q[0], q[dropped]);
  return {swap_position(xyz(texels.position), target) / unit_of(target), q,
          1 - (texels.position.w - index_step * dropped) / scale_span};
}

Box3 flagged_bounds(const Box3& bounds, const Flags& flags) {
  const size_t hundreds = flags.rows / 100;
  const Vec3 low(1 - flags.used.y, static_cast<double>(flags.rows % 100) / 100, 1 - flags.used.x);
  const Vec3 high(0, 1 - 1 / flags.max_scale,
                  hundreds == 0 ? hdr_mark : 0.5 + 0.01 * static_cast<double>(hundreds));
  Box3 box;
  for (int axis = 0; axis < 3; ++axis) {
    box.min[axis] = std::floor(bounds.min[axis] / snap) * snap - flag_unit * low[axis];
    box.max[axis] = std::ceil(bounds.max[axis] / snap) * snap + flag_unit * high[axis];
  }
  return box;
}

Box3 engine_bounds(const Box3& bounds, Target target) {
  Box3 box(swap_position(bounds.min, target) * unit_of(target));
  box.extendBy(swap_position(bounds.max, target) * unit_of(target));
  return box;
}

Flags flags_of(const Box3& bounds) {
  const long mark = std::lround(100 * code_in(bounds.max.z));
  const auto tidy = [](double code) { return code < 2e-3 ? 0 : code; };
  return {static_cast<size_t>(100 * (mark % 10) + std::lround(100 * code_in(-bounds.min.y))),
          1 / (1 - tidy(code_in(bounds.max.y))),
          mark >= 50,
          {1 - tidy(code_in(-bounds.min.z)), 1 - tidy(code_in(-bounds.min.x))}};
}

}  // namespace vatbake::bake::sidefx
