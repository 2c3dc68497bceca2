#include "sim/pose/ik.h"

#include "sim/pose/parameters.h"
#include "sim/scene/error.h"

namespace vatbake::sim {
namespace {

constexpr double straightest = 0.995;  // of a leg's length, before the hips come down to help it
constexpr double headroom = 0.6;  // skeleton sizes above the last ground, from which to look down

struct Limb {
  size_t upper = 0;
  size_t lower = 0;
  size_t end = 0;
  Vec3 hinge;  // in the upper bone's axes, for when it comes in straight
  double length = 0;
};

Limb limb_of(size_t end, const Rig& rig) {
  const std::optional<size_t>& lower = rig.parents[end];
  if (!lower || !rig.parents[*lower])
    throw Error(Fault::usage, "\"{}\" has not two bones above it. Name a hand or a foot.",
                rig.names[end]);
  const size_t upper = *rig.parents[*lower];
  const Vec3 knee = seen_from(rig, upper, *lower);
  const Vec3 foot = seen_from(rig, upper, end);
  const Vec3 bend = knee.cross(foot);
  const bool is_bent = bend.length() > 0.005 * foot.length2();
  return {upper, *lower, end,
          (is_bent ? bend : rotate(~rig.rest_world[upper].turn, rig.left)).normalized(),
          knee.length() + (foot - knee).length()};
}

void reach(const Limb& limb, const Vec3& target, const std::optional<Vec3>& pole, double softness,
           const Quat& end_turn, const Scope& scope, size_t tick) {
  Take& take = scope.take;
  Transform upper = take.world(limb.upper, tick);
  Transform lower = take.world(limb.lower, tick);
  const Vec3 first = lower.move - upper.move;
  const Vec3 second = take.world(limb.end, tick).move - lower.move;
  const double a = first.length();
  const double b = second.length();
  const Vec3 toward = target - upper.move;
  if (a == 0 || b == 0 || toward == Vec3(0)) return;
  const double soft = softness * (a + b);
  const double past = toward.length() - (a + b - soft);
  const double distance =
      std::clamp(past > 0 && soft > 0 ? a + b - soft * std::exp(-past / soft) : toward.length(),
                 std::abs(a - b) + 1e-9 * a, a + b);

  // First bend the knee in the plane that it has, and then turn the whole limb.
  Vec3 hinge = first.cross(second) / (a * b) + rotate(upper.turn, limb.hinge) * 1e-3;
  hinge = (hinge - first * (hinge.dot(first) / (a * a))).normalized();
  const double bend =
      std::acos(std::clamp((distance * distance - a * a - b * b) / (2 * a * b), -1.0, 1.0));
  const Vec3 bent = rotate(axis_angle(hinge, bend), first) * (b / a);
  Quat swing = turn_onto(first + bent, toward);
  if (pole) {
    const Vec3 axis = toward.normalized();
    const Vec3 now = rotate(swing, hinge);
    const Vec3 wanted = (*pole - upper.move).cross(axis);
    swing = axis_angle(axis, std::atan2(axis.dot(now.cross(wanted)), now.dot(wanted))) * swing;
  }
  lower.turn = swing * turn_onto(second, bent) * lower.turn;
  upper.turn = swing * upper.turn;
  const std::array<std::pair<size_t, Quat>, 3> turns{
      {{limb.upper, relative(take.world(scope.rig.parents[limb.upper], tick), upper).turn},
       {limb.lower, relative(upper, lower).turn},
       {limb.end, relative(lower, {.turn = end_turn}).turn}}};
  for (const auto& [bone, turn] : turns) {
    Transform local = take.local(bone, tick);
    local.turn = turn;
    take.set_local(bone, tick, local, scope.alpha[tick]);
  }
}

struct Footing {
  Limb limb;
  std::vector<Vec3> points;  // of the ground
  std::vector<Vec3> normals;
};

/// Each look starts a little above the last, so that it climbs a hill and does not find a roof.
Footing footing_under(size_t bone, const Ground& ground, double smoothing, const Scope& scope) {
  Footing footing;
  std::vector<Vec3> heights;
  for (size_t tick = 0; tick < scope.take.ticks; ++tick) {
    Vec3 from = scope.take.world(bone, tick).move;
    from.y = (tick == 0 ? 1e4 * scope.rig.size : heights.back().y) + headroom * scope.rig.size;
    const auto [point, normal] = ground.under(from);
    footing.points.push_back(point);
    footing.normals.push_back(normal);
    heights.emplace_back(0, point.y, 0);
  }
  heights = smoothed(std::move(heights), smoothing, scope.take);
  footing.normals = smoothed(std::move(footing.normals), smoothing, scope.take);
  for (size_t tick = 0; tick < heights.size(); ++tick) footing.points[tick].y = heights[tick].y;
  return footing;
}

void lift(size_t bone, double by, const Scope& scope, size_t tick) {
  Transform world = scope.take.world(bone, tick);
  world.move.y += by;
  scope.take.set_world(bone, tick, world, scope.alpha[tick]);
}

}  // namespace

void apply(const TwoBoneIk& node, const Scope& scope) {
  const Limb limb = limb_of(scope.bone(node.bone), scope.rig);
  const std::vector<Vec3> targets = scope.places(node.target);
  const std::vector<Vec3> poles = node.pole ? scope.places(*node.pole) : std::vector<Vec3>();
  for (size_t tick = 0; tick < scope.take.ticks; ++tick) {
    reach(limb, targets[tick], node.pole ? std::optional(poles[tick]) : std::nullopt, node.softness,
          scope.take.world(limb.end, tick).turn, scope, tick);
  }
}

void apply(const FootPlacement& node, const Ground& ground, const Scope& scope) {
  const Rig& rig = scope.rig;
  const Take& take = scope.take;
  std::vector<Footing> feet;
  for (const size_t bone : scope.bones(node.feet))
    feet.emplace_back(footing_under(bone, ground, node.smoothing, scope)).limb = limb_of(bone, rig);
  if (feet.empty()) throw Error(Fault::usage, "it has nothing to place. Give it feet.");
  const Footing middle = footing_under(travelling_bone(take), ground, node.smoothing, scope);
  const double rest_level = rig.root ? rig.rest_world[*rig.root].move.y : 0;

  std::vector<Transform> goals(feet.size());
  for (size_t tick = 0; tick < take.ticks; ++tick) {
    const double level = rig.root ? take.world(rig.root, tick).move.y : 0;
    const double root_rise = middle.points[tick].y - level;
    double rise = root_rise;
    for (size_t i = 0; i < feet.size(); ++i) {
      const Limb& limb = feet[i].limb;
      const Transform foot = take.world(limb.end, tick);
      const double ankle = rig.rest_world[limb.end].move.y - rest_level;
      const Vec3 normal = feet[i].normals[tick].normalized();
      const Quat tilt = slerp({}, turn_onto({0, 1, 0}, normal), node.tilt);
      goals[i] = {feet[i].points[tick] +
                      Vec3(0, foot.move.y - level - ankle + ankle / std::max(normal.y, 0.5), 0),
                  tilt * foot.turn};
      const Vec3 hip = take.world(limb.upper, tick).move;
      const double longest = std::max(straightest * limb.length, (foot.move - hip).length());
      const double across = ((goals[i].move - hip) * Vec3(1, 0, 1)).length2();
      rise = std::min(
          rise, goals[i].move.y + std::sqrt(std::max(longest * longest - across, 0.0)) - hip.y);
    }
    if (rig.root) lift(*rig.root, root_rise, scope, tick);
    lift(rig.hips, rise - (rig.root ? root_rise : 0), scope, tick);
    for (size_t i = 0; i < feet.size(); ++i)
      reach(feet[i].limb, goals[i].move, std::nullopt, 0, goals[i].turn, scope, tick);
  }
}

}  // namespace vatbake::sim
