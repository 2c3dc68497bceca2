#include "sim/pose/feet.h"

#include "sim/core/error.h"
#include "sim/pose/ik.h"
#include "sim/pose/parameters.h"
#include "sim/settings/signal_codecs.h"

namespace vatbake::sim {
namespace {

constexpr double straightest = 0.995;  // of a leg's length, before the hips come down to help it
constexpr double headroom = 0.6;  // skeleton sizes above the last ground, from which to look down

/// The ground under one bone, at each tick.
struct GroundTrack {
  std::vector<Vec3> points;  // of the ground
  std::vector<Vec3> normals;
};

struct Leg {
  Limb limb;
  GroundTrack under_foot;
  GroundTrack under_hip;  // only for a body that leans
};

/// Each ray starts a little above the last ground found, so that it follows a hill but not a roof.
GroundTrack ground_track_under(size_t bone, const Ground& ground, double smoothing,
                               const Scope& scope) {
  GroundTrack track;
  std::vector<Vec3> heights;
  for (size_t tick = 0; tick < scope.take.ticks; ++tick) {
    Vec3 from = scope.take.world(bone, tick).move;
    from.y = (tick == 0 ? 1e4 * scope.rig.size : heights.back().y) + headroom * scope.rig.size;
    const auto [point, normal] = ground_under(ground, from);
    track.points.push_back(point);
    track.normals.push_back(normal);
    heights.emplace_back(0, point.y, 0);
  }
  heights = smoothed(std::move(heights), smoothing, scope.take);
  track.normals = smoothed(std::move(track.normals), smoothing, scope.take);
  for (size_t tick = 0; tick < heights.size(); ++tick) track.points[tick].y = heights[tick].y;
  return track;
}

/// A leg that bent the trunk, or another leg, would wreck the pose.
std::vector<Leg> legs_of(const FootPlacement& node, const Ground& ground, const Scope& scope) {
  const Rig& rig = scope.rig;
  const std::vector<size_t> feet = scope.bones(node.feet);
  if (feet.empty()) throw Error(Fault::usage, "it has nothing to place. Give it feet.");
  std::vector<Leg> legs;
  for (const size_t foot : feet) {
    const Limb limb = limb_of(foot, rig);
    if (is_within(rig, rig.hips, limb.upper)) {
      throw Error(Fault::usage,
                  R"("{}" is not on a leg, as "{}" would have to bend. Name an ankle.)",
                  rig.names[foot], rig.names[limb.upper]);
    }
    for (size_t i = 0; i < legs.size(); ++i) {
      if (is_within(rig, limb.upper, legs[i].limb.upper) ||
          is_within(rig, legs[i].limb.upper, limb.upper))
        throw Error(Fault::usage,
                    R"("{}" and "{}" would bend the same leg. Name one ankle for each.)",
                    rig.names[feet[i]], rig.names[foot]);
    }
    legs.push_back({limb, ground_track_under(limb.end, ground, node.smoothing, scope)});
    if (feet.size() > 2)
      legs.back().under_hip = ground_track_under(limb.upper, ground, node.smoothing, scope);
  }
  return legs;
}

/// Pitches a body with more than two legs to the line that best fits the ground under them, and
/// stands it on that line. Returns how far above `level` the line is, under the body's middle.
double lean_to_ground(std::span<const Leg> legs, double lean, const Scope& scope, size_t tick) {
  const Rig& rig = scope.rig;
  Vec3 middle(0);
  Vec3 pivot(0);
  for (const Leg& leg : legs) {
    middle += leg.under_hip.points[tick] / static_cast<double>(legs.size());
    pivot += scope.take.world(leg.limb.upper, tick).move / static_cast<double>(legs.size());
  }
  Transform hips = scope.take.world(rig.hips, tick);
  const Vec3 up(0, 1, 0);
  const Quat heading = axis_angle(up, twist_about(hips.turn * ~rig.rest_world[rig.hips].turn, up));
  const Vec3 ahead = rotate(heading, rig.left.cross(up));
  Vec2 sums(0);  // of run squared, and of run times rise
  for (const Leg& leg : legs) {
    const Vec3 from = leg.under_hip.points[tick] - middle;
    sums += Vec2(from.dot(ahead), from.y) * from.dot(ahead);
  }
  const Quat pitch = axis_angle(ahead.cross(up), lean * std::atan2(sums.y, sums.x));
  hips = {pivot + rotate(pitch, hips.move - pivot), pitch * hips.turn, hips.scale};
  scope.take.set_world(rig.hips, tick, hips, scope.alpha[tick]);
  return middle.y;
}

}  // namespace

NodeReport apply(const FootPlacement& node, const Surroundings& surroundings, const Scope& scope) {
  const Rig& rig = scope.rig;
  Take& take = scope.take;
  const std::vector<Leg> legs = legs_of(node, surroundings.ground, scope);
  const GroundTrack middle =
      ground_track_under(travelling_bone(take), surroundings.ground, node.smoothing, scope);
  const double root_height = rig.root ? rig.rest_world[*rig.root].move.y - rig.floor : 0;

  std::vector<Transform> goals(legs.size());
  std::vector<Vec3> ankles(legs.size());     // in each lower leg's axes
  std::vector<double> reaches(legs.size());  // m
  for (size_t tick = 0; tick < take.ticks; ++tick) {
    const double level = rig.root ? take.world(rig.root, tick).move.y - root_height : 0;
    for (size_t i = 0; i < legs.size(); ++i) {
      const Limb& limb = legs[i].limb;
      const Transform foot = take.world(limb.end, tick);
      const double ankle = rig.rest_world[limb.end].move.y - rig.floor;
      const Vec3 normal = legs[i].under_foot.normals[tick].normalized();
      goals[i] = {legs[i].under_foot.points[tick] +
                      Vec3(0, foot.move.y - level - ankle + ankle / std::max(normal.y, 0.5), 0),
                  slerp({}, turn_onto({0, 1, 0}, normal), node.tilt) * foot.turn};
      ankles[i] = end_on_lower(limb, take, tick);
      reaches[i] = std::max(straightest * limb.length,
                            (foot.move - take.world(limb.upper, tick).move).length());
    }
    double rise =
        (legs.size() > 2 ? lean_to_ground(legs, node.lean, scope, tick) : middle.points[tick].y) -
        level;
    for (size_t i = 0; i < legs.size(); ++i)
      rise = std::min(
          rise, headroom_of(take.world(legs[i].limb.upper, tick).move, goals[i].move, reaches[i]));
    const double root_rise = rig.root ? middle.points[tick].y - level : 0;
    if (rig.root) take.shift(*rig.root, tick, {0, root_rise * scope.alpha[tick], 0});
    take.shift(rig.hips, tick, {0, (rise - root_rise) * scope.alpha[tick], 0});
    for (size_t i = 0; i < legs.size(); ++i) {
      attach_end(legs[i].limb, ankles[i], take, tick);
      reach(legs[i].limb, goals[i].move, std::nullopt, 0, goals[i].turn, scope, tick);
    }
  }
  return {};
}

Settings settings_of(FootPlacement& node) {
  using namespace codec;
  return {
      {"feet", node.feet, patterns(),
       "The ankle bones to place on the ground. The two bones above each one bend. For a foot that "
       "is parented to an IK control, those are the two bones of the leg that ends there."},
      {"tilt", node.tilt, number(0, 1),
       "How much each sole tilts to match the ground's slope. 0 keeps its animated angle, and 1 "
       "lays it on the slope."},
      {"lean", node.lean, number(0, 1),
       "How much a body with more than two feet pitches to match the ground's slope. 0 keeps its "
       "back level, and 1 keeps it parallel to the ground."},
      {"smoothing", node.smoothing, number(0, 10, seconds),
       "How long a foot takes to follow a change in the ground's height. More softens the steps of "
       "a ground mesh."},
  };
}

}  // namespace vatbake::sim
