#include "sim/pose/aim.h"

#include "sim/core/error.h"
#include "sim/pose/parameters.h"
#include "sim/settings/signal_codecs.h"

namespace vatbake::sim {
namespace {

constexpr Vec3 up(0, 1, 0);
constexpr double steering_lag = 0.25;  // s, for the root to take up a speed
constexpr double steering_gain = 2;    // 1/s: the speed asked for, for each unit of excess

size_t root_of(const Rig& rig) {
  return rig.root.value_or(rig.hips);
}

/// How far the root has turned from rest.
double heading_of(const Scope& scope, size_t tick) {
  const size_t root = root_of(scope.rig);
  return twist_about(scope.take.world(root, tick).turn * ~scope.rig.rest_world[root].turn, up);
}

/// The yaw, the pitch and the horizontal distance of `toward`, as the character sees it.
Vec3 bearing_of(const Vec3& toward, double heading, const Rig& rig) {
  const Vec3 own = rotate(axis_angle(up, -heading), toward);
  const double level = std::hypot(own.x, own.z);
  return {std::atan2(own.dot(rig.left), own.dot(rig.left.cross(up))), std::atan2(own.y, level),
          level};
}

void steer(const Aim& node, std::span<const Vec3> targets, const Scope& scope) {
  Take& take = scope.take;
  const size_t root = root_of(scope.rig);
  const size_t origin_bone = scope.bone(node.bone);
  Transform steered;  // its move, and its turn about where the root is
  double turn_rate = 0;
  Vec3 velocity(0);
  for (size_t tick = 0; tick < take.ticks; ++tick) {
    Transform world = take.world(root, tick);
    world = {world.move + steered.move, steered.turn * world.turn, world.scale};
    take.set_world(root, tick, world);
    const double heading = heading_of(scope, tick);
    const Vec3 toward = targets[tick] - take.world(origin_bone, tick).move;
    const Vec3 seen = bearing_of(toward, heading, scope.rig);
    // Once turning, it goes on to half the limit, so that it does not stop and start at the limit.
    const bool turns = std::abs(seen.x) > node.limit.x * (std::abs(turn_rate) > 0.05 ? 0.5 : 1);
    const bool is_steep = std::abs(seen.y) > node.limit.y && seen.z < node.distance.x;
    const Vec3 ahead = is_steep ? rotate(axis_angle(up, heading), scope.rig.left.cross(up))
                                : (toward * Vec3(1, 0, 1)).normalized();
    const double pace =
        is_steep ? -node.speed
                 : std::clamp(steering_gain * (seen.z - node.distance.y), 0.0, node.speed);
    const double share = 1 - std::exp(-take.step() / steering_lag);
    turn_rate = mix(turn_rate,
                    turns && !is_steep
                        ? std::clamp(steering_gain * seen.x, -node.turn_speed, node.turn_speed)
                        : 0,
                    share);
    velocity = mix(velocity, ahead * pace, share);
    const double step = take.step() * scope.alpha[tick];
    steered = {steered.move + velocity * step, axis_angle(up, turn_rate * step) * steered.turn};
  }
}

/// While the target is behind the character, the aim stays on the side where it last was.
std::vector<Vec3> angles_to(const Aim& node, std::span<const Vec3> targets, const Scope& scope) {
  const size_t origin_bone = scope.bone(node.bone);
  std::vector<Vec3> angles;
  for (size_t tick = 0; tick < scope.take.ticks; ++tick) {
    Vec3 seen = bearing_of(targets[tick] - scope.take.world(origin_bone, tick).move,
                           heading_of(scope, tick), scope.rig);
    if (tick > 0 && std::abs(seen.x) > 0.85 * pi) seen.x = std::copysign(seen.x, angles.back().x);
    angles.emplace_back(std::clamp(seen.x, -node.limit.x, node.limit.x),
                        std::clamp(seen.y, -node.limit.y, node.limit.y), 0);
  }
  return smoothed(std::move(angles), node.smoothing, scope.take);
}

std::vector<Vec3> given_angles(const Aim& node, const Scope& scope) {
  const std::vector<double> yaws = scope.numbers(node.yaw.value_or(constant(0)));
  const std::vector<double> pitches = scope.numbers(node.pitch.value_or(constant(0)));
  std::vector<Vec3> angles;
  for (size_t tick = 0; tick < yaws.size(); ++tick)
    angles.emplace_back(std::clamp(yaws[tick] * degree, -node.limit.x, node.limit.x),
                        std::clamp(pitches[tick] * degree, -node.limit.y, node.limit.y), 0);
  return smoothed(std::move(angles), node.smoothing, scope.take);
}

}  // namespace

void apply(const Aim& node, const Scope& scope) {
  if (node.poses.empty() && node.turn_bones.empty())
    throw Error(Fault::usage, "it has nothing to aim with. Give it poses or turn_bones.");
  Take& take = scope.take;
  const std::vector<Vec3> targets = scope.places(node.target);
  if (node.steers) steer(node, targets, scope);
  const std::vector<Vec3> angles =
      node.yaw || node.pitch ? given_angles(node, scope) : angles_to(node, targets, scope);

  Blend blend{node.poses, Signal(), Signal(), true, {.is_additive = true, .mask = node.mask}};
  Imath::Box2d reach(Vec2(0));
  for (Sample& pose : blend.samples) {
    pose.source.hold = pose.source.hold.value_or(0);
    reach.extendBy(pose.at * degree);
  }
  for (size_t tick = 0; tick < take.ticks; ++tick) {
    blend.x->keys.push_back({take.time_of(tick), Vec3(angles[tick].x / degree)});
    blend.y.keys.push_back({take.time_of(tick), Vec3(angles[tick].y / degree)});
  }
  if (!blend.samples.empty()) {
    blend.layering.reference = std::ranges::min_element(blend.samples, {}, [](const Sample& pose) {
                                 return pose.at.length2();
                               })->source;
    apply(blend, scope);
  }

  const std::vector<size_t> bones = scope.bones(node.turn_bones);
  for (size_t tick = 0; tick < take.ticks && !bones.empty(); ++tick) {
    const Vec3& wanted = angles[tick];
    const double heading = heading_of(scope, tick);
    const auto facing = [&](double yaw, double pitch) {
      return axis_angle(up, heading + yaw) * axis_angle(scope.rig.left, -pitch);
    };
    const Quat rest =
        facing(wanted.x, wanted.y) * ~facing(std::clamp(wanted.x, reach.min.x, reach.max.x),
                                             std::clamp(wanted.y, reach.min.y, reach.max.y));
    for (const size_t bone : bones) {
      Transform world = take.world(bone, tick);
      world.turn = slerp({}, rest, 1.0 / static_cast<double>(bones.size())) * world.turn;
      take.set_world(bone, tick, world, scope.alpha[tick]);
    }
  }
}

Settings settings_of(Aim& node) {
  using namespace codec;
  return {
      {"poses", node.poses, list_of(table_of<Sample>()),
       "Still poses that aim in different directions. Each one's `at` is its yaw to the left and "
       "its pitch upward, in degrees. Their difference from the pose nearest [0, 0] is added to "
       "the incoming pose."},
      {"bone", node.bone, text(),
       "The bone from which the direction to the target is measured, such as the head."},
      {"target", node.target, point_signal(),
       "What to aim at: a point in metres in the model's space, or the name of a bone or a "
       "parameter."},
      {"yaw", node.yaw, or_none(number_signal()),
       "Aims this many degrees to the character's left, in place of at a target."},
      {"pitch", node.pitch, or_none(number_signal()),
       "Aims this many degrees upward, in place of at a target."},
      {"limit", node.limit, vec2(0, 180, degrees),
       "The largest yaw and the largest pitch of the aim, to either side. More lets it follow the "
       "target further round."},
      {"smoothing", node.smoothing, number(0, 60, seconds),
       "How long the aim lags behind the target. More looks slower and heavier, and 0 follows at "
       "once."},
      {"mask", node.mask, patterns(),
       "The aim poses move only these bones and the bones below them. By default they move every "
       "bone."},
      {"turn_bones", node.turn_bones, patterns(),
       "Bones that turn to cover the angle that the poses do not reach, such as the spine and the "
       "neck. Each takes an equal share."},
      {"steer", node.steers, boolean(),
       "Also moves the whole character: it turns when the target is past the yaw limit, and it "
       "moves to keep within `distance`."},
      {"turn_speed", node.turn_speed, number(0, 3600, {"degrees a second", degree}),
       "With steer, the fastest that the character turns toward the target."},
      {"speed", node.speed, number(0, 1e4, {"m/s"}),
       "With steer, the fastest that the character moves toward the target or away from it."},
      {"distance", node.distance, vec2(0, far, metres),
       "With steer, a near and a far distance along the ground. The character backs away from a "
       "target that is nearer than the first and past the pitch limit. It chases a target that is "
       "further than the second."},
  };
}

}  // namespace vatbake::sim
