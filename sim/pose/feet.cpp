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
  Limb limb;
  std::vector<Vec3> points;  // of the ground
  std::vector<Vec3> normals;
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

void lift(size_t bone, double by, const Scope& scope, size_t tick) {
  Transform world = scope.take.world(bone, tick);
  world.move.y += by;
  scope.take.set_world(bone, tick, world, scope.alpha[tick]);
}

}  // namespace

NodeReport apply(const FootPlacement& node, const Surroundings& surroundings, const Scope& scope) {
  const Ground& ground = surroundings.ground;
  const Rig& rig = scope.rig;
  const Take& take = scope.take;
  std::vector<GroundTrack> feet;
  for (const size_t bone : scope.bones(node.feet))
    feet.emplace_back(ground_track_under(bone, ground, node.smoothing, scope)).limb =
        limb_of(bone, rig);
  if (feet.empty()) throw Error(Fault::usage, "it has nothing to place. Give it feet.");
  const GroundTrack middle =
      ground_track_under(travelling_bone(take), ground, node.smoothing, scope);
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
  return {};
}

Settings settings_of(FootPlacement& node) {
  using namespace codec;
  return {
      {"feet", node.feet, patterns(),
       "The ankle bones to place on the ground. The two bones above each one bend."},
      {"tilt", node.tilt, number(0, 1),
       "How much each sole tilts to match the ground's slope. 0 keeps its animated angle, and 1 "
       "lays it on the slope."},
      {"smoothing", node.smoothing, number(0, 10, seconds),
       "How long a foot takes to follow a change in the ground's height. More softens the steps of "
       "a ground mesh."},
  };
}

}  // namespace vatbake::sim
