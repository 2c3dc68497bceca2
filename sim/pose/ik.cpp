// Two-bone IK in closed form. The bones have the lengths a and b, and the target is at the distance
// t from the upper joint. With s = softness · (a + b), the limb reaches the distance
//
//   d = t                                          if t ≤ a + b − s
//   d = a + b − s · exp(−(t − (a + b − s)) / s)    beyond that, so that it straightens with no snap
//
// and d is kept between |a − b| and a + b. By the law of cosines, the middle joint's bend θ from
// straight is given by
//
//   cos θ = (d² − a² − b²) / (2 a b)
//
// The limb is bent by θ in the plane that it already has. It is then turned to point at the target,
// and turned about that line until its middle joint faces the pole, if there is one.
#include "sim/pose/ik.h"

#include "sim/core/assert.h"
#include "sim/core/error.h"
#include "sim/settings/signal_codecs.h"

namespace vatbake::sim {

Limb limb_through(size_t upper, size_t lower, size_t end, const Rig& rig) {
  const Vec3 knee = seen_from(rig, upper, lower);
  const Vec3 foot = seen_from(rig, upper, end);
  const Vec3 bend = knee.cross(foot);
  const bool is_bent = bend.length() > 0.005 * foot.length2();
  return {upper,
          lower,
          end,
          (is_bent ? bend : rotate(~rig.rest_world[upper].turn, rig.left)).normalized(),
          knee.length() + (foot - knee).length(),
          !is_within(rig, end, lower)};
}

Limb limb_of(size_t end, const Rig& rig) {
  VATBAKE_ASSERT(end < rig.parents.size());
  // A limb that is whole by itself, such as an arm beside the hips, needs no carrier.
  for (const auto& [top, carrier] : detached_parts(rig)) {
    const bool is_whole = rig.parents[end] && rig.parents[*rig.parents[end]] &&
                          is_within(rig, *rig.parents[*rig.parents[end]], top);
    if (is_within(rig, end, top) && !is_whole)
      return limb_through(*rig.parents[carrier], carrier, top, rig);
  }
  const std::optional<size_t>& lower = rig.parents[end];
  if (!lower || !rig.parents[*lower])
    throw Error(Fault::usage, "\"{}\" does not have two bones above it. Name a hand or a foot.",
                rig.names[end]);
  return limb_through(*rig.parents[*lower], *lower, end, rig);
}

Vec3 end_on_lower(const Limb& limb, const Take& take, size_t tick) {
  const Transform lower = take.world(limb.lower, tick);
  return rotate(~lower.turn, take.world(limb.end, tick).move - lower.move);
}

void attach_end(const Limb& limb, const Vec3& place, Take& take, size_t tick) {
  if (!limb.is_detached) return;
  const Transform lower = take.world(limb.lower, tick);
  take.shift(limb.end, tick,
             lower.move + rotate(lower.turn, place) - take.world(limb.end, tick).move);
}

void reach(const Limb& limb, const Vec3& target, const std::optional<Vec3>& pole, double softness,
           const Quat& end_turn, const Scope& scope, size_t tick) {
  Take& take = scope.take;
  const Transform upper = take.world(limb.upper, tick);
  const Transform lower = take.world(limb.lower, tick);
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
  // A bone's parent turns with the joint above it, whether it is that joint or lies in between.
  const auto local_turn = [&](size_t bone, const Quat& parent_change, const Quat& wanted) {
    Transform parent = take.world(scope.rig.parents[bone], tick);
    parent.turn = parent_change * parent.turn;
    return std::pair(bone, relative(parent, {.turn = wanted}).turn);
  };
  const Quat lower_change = swing * turn_onto(second, bent);
  const std::array turns{local_turn(limb.upper, {}, swing * upper.turn),
                         local_turn(limb.lower, swing, lower_change * lower.turn),
                         local_turn(limb.end, limb.is_detached ? Quat() : lower_change, end_turn)};
  const Vec3 place = end_on_lower(limb, take, tick);
  for (const auto& [bone, turn] : turns) {
    Transform local = take.local(bone, tick);
    local.turn = turn;
    take.set_local(bone, tick, local, scope.alpha[tick]);
  }
  attach_end(limb, place, take, tick);
}

void apply(const TwoBoneIk& node, const Scope& scope) {
  const Limb limb = limb_of(scope.bone(node.bone), scope.rig);
  const std::vector<Vec3> targets = scope.places(node.target);
  const std::vector<Vec3> poles = node.pole ? scope.places(*node.pole) : std::vector<Vec3>();
  for (size_t tick = 0; tick < scope.take.ticks; ++tick) {
    reach(limb, targets[tick], node.pole ? std::optional(poles[tick]) : std::nullopt, node.softness,
          scope.take.world(limb.end, tick).turn, scope, tick);
  }
}

Settings settings_of(TwoBoneIk& node) {
  using namespace codec;
  return {
      {"bone", node.bone, text(),
       "The hand or foot that reaches for the target. The two bones above it bend."},
      {"target", node.target, point_signal(),
       "Where the hand or foot is to be: a point in metres in the model's space, or the name of a "
       "bone or a parameter."},
      {"pole", node.pole, or_none(point_signal()),
       "A point, bone or parameter that the knee or elbow points toward. By default the limb keeps "
       "the bend direction of the incoming pose."},
      {"softness", node.softness, number(0, 0.5),
       "The share of the limb's length over which it eases into full reach. More keeps the knee or "
       "elbow from snapping straight, but falls further short of a distant target."},
  };
}

}  // namespace vatbake::sim
