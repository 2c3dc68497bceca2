#include "sim/ragdoll/fall.h"

#include <utility>

#include "sim/core/error.h"
#include "sim/core/parallel.h"
#include "sim/ragdoll/world.h"

namespace vatbake::sim {
namespace {

constexpr double push_time = 0.2;     // s
constexpr double still_time = 0.3;    // s
constexpr double still_speed = 0.04;  // skeleton sizes a second

/// The world transform of each segment's bone.
Pose segment_pose_of(std::span<const Segment> segments, const Rig& rig, Pose local) {
  const Pose world = world_pose(rig, std::move(local));
  Pose pose;
  for (const Segment& segment : segments) pose.push_back(world[segment.bone]);
  return pose;
}

/// Only the hips move; every other bone just turns, and so keeps its length.
Pose with_segment_pose(Pose local, std::span<const Segment> segments, const Pose& segment_pose,
                       const Rig& rig) {
  Pose world = world_pose(rig, local);
  for (size_t i = 0; i < segments.size(); ++i) {
    const size_t bone = segments[i].bone;
    world[bone] = {segment_pose[i].move, segment_pose[i].turn, world[bone].scale};
    const Transform own =
        rig.parents[bone] ? relative(world[*rig.parents[bone]], world[bone]) : world[bone];
    local[bone].turn = own.turn;
    if (i == 0) local[bone].move = own.move;
  }
  return local;
}

/// Writes poses into a take. Nothing in the skeleton holds a detached part on its leg, so this
/// does.
class PoseWriter {
 public:
  PoseWriter(Take& take, std::span<const Segment> segments)
      : take_(take), segments_(segments), parts_(detached_parts(*take.rig)) {}

  /// Goes `share` of the way to a pose of all bones.
  void blend_to(size_t tick, const Pose& pose, double share) const {
    Pose holds = holds_in(take_.pose(tick));
    const Pose wanted = holds_in(pose);
    for (size_t i = 0; i < holds.size(); ++i) holds[i] = mix(holds[i], wanted[i], share);
    take_.set_pose(tick, pose, share);
    for (size_t i = 0; i < parts_.size(); ++i)
      take_.set_world(parts_[i].bone, tick, within(take_.world(parts_[i].carrier, tick), holds[i]));
  }

  /// A detached part keeps its place on its leg. With no segment of its own, it keeps its turn too.
  void blend_to_segments(size_t tick, const Pose& segment_pose, double share) const {
    const Rig& rig = *take_.rig;
    const Pose holds = holds_in(take_.pose(tick));
    Pose pose = with_segment_pose(take_.pose(tick), segments_, segment_pose, rig);
    for (size_t i = 0; i < parts_.size(); ++i) {
      const auto& [bone, carrier] = parts_[i];
      const Transform held = relative(take_.world(rig.parents[bone], tick),
                                      within(world_pose(rig, pose)[carrier], holds[i]));
      pose[bone].move = held.move;
      if (std::ranges::count(segments_, bone, &Segment::bone) == 0) pose[bone].turn = held.turn;
    }
    blend_to(tick, pose, share);
  }

 private:
  /// Each detached part, as its carrier sees it.
  [[nodiscard]] Pose holds_in(const Pose& local) const {
    if (parts_.empty()) return {};
    const Pose world = world_pose(*take_.rig, local);
    Pose holds;
    for (const auto& [bone, carrier] : parts_)
      holds.push_back(relative(world[carrier], world[bone]));
    return holds;
  }

  Take& take_;
  std::span<const Segment> segments_;
  std::vector<DetachedPart> parts_;
};

/// Each joint, and a point in front of it so that lying face up differs from lying face down.
std::vector<Vec3> landmarks_of(std::span<const Segment> segments, const Pose& segment_pose,
                               const Rig& rig) {
  std::vector<Vec3> landmarks;
  for (size_t i = 0; i < segments.size(); ++i) {
    const Vec3 front = rotate(segment_pose[i].turn * ~rig.rest_world[segments[i].bone].turn,
                              rig.left.cross({0, 1, 0}));
    landmarks.insert(landmarks.end(),
                     {segment_pose[i].move, segment_pose[i].move + front * (0.2 * rig.size)});
  }
  return landmarks;
}

struct Fit {
  Transform shift;  // about the vertical, and along the ground
  double mismatch = 0;
};

/// The turn and the move along the ground that best lay `from` on `to`, by least squares.
Fit fit(std::span<const Vec3> from, std::span<const Vec3> to, const Ground& ground,
        double rig_size) {
  const auto count = static_cast<double>(from.size());
  std::array middles{Vec3(0), Vec3(0)};
  for (size_t i = 0; i < from.size(); ++i)
    middles = {middles[0] + from[i] / count, middles[1] + to[i] / count};
  Vec2 sum(0);
  for (size_t i = 0; i < from.size(); ++i) {
    const Vec3 a = (from[i] - middles[0]) * Vec3(1, 0, 1);
    sum += Vec2(a.dot(to[i] - middles[1]), a.cross(to[i] - middles[1]).y);
  }
  Fit result{{.turn = axis_angle({0, 1, 0}, std::atan2(sum.y, sum.x))}};
  result.shift.move = ground_under(ground, middles[1] + Vec3(0, 0.2 * rig_size, 0)).point -
                      result.shift(middles[0] * Vec3(1, 0, 1));
  for (size_t i = 0; i < from.size(); ++i)
    result.mismatch += (result.shift(from[i]) - to[i]).length() / count;
  return result;
}

/// How far a segment's capsule is in the ground; negative above it.
double depth_of(const Segment& segment, const Transform& bone, const Ground& ground,
                double rig_size) {
  double depth = -std::numeric_limits<double>::infinity();
  for (const Vec3& end : {segment.from, segment.to}) {
    const Vec3 point = bone.move + rotate(bone.turn, end);
    const auto [below, normal] = ground_under(ground, point + Vec3(0, 0.2 * rig_size, 0));
    depth = std::max(depth, segment.radius - normal.dot(point - below));
  }
  return depth;
}

double depth_of(std::span<const Segment> segments, const Pose& segment_pose, const Ground& ground,
                double rig_size) {
  double depth = 0;
  for (size_t i = 0; i < segments.size(); ++i)
    depth = std::max(depth, depth_of(segments[i], segment_pose[i], ground, rig_size));
  return depth;
}

/// A foot's capsule can start inside the ground, as it is rounder than the sole. Physics would kick
/// it out, so it is made thinner.
void shrink_capsules_in_ground(std::span<Segment> segments, const Pose& segment_pose,
                               const Ground& ground, double rig_size) {
  for (size_t i = 0; i < segments.size(); ++i)
    segments[i].radius -= std::clamp(depth_of(segments[i], segment_pose[i], ground, rig_size), 0.0,
                                     0.7 * segments[i].radius);
}

/// For each segment, the turn about the vertical that points it as in the other pose. The shortest
/// way between two lying poses can lead through the ground; this one sweeps a limb along it.
std::vector<double> sweeps_between(std::span<const Segment> segments, const Pose& from,
                                   const Pose& to, const Rig& rig) {
  std::vector<double> sweeps;
  for (size_t i = 0; i < segments.size(); ++i) {
    const Vec3 along = tip_of(rig, segments[i].bone).normalized();
    const Vec3 a = rotate(from[i].turn, along) * Vec3(1, 0, 1);
    const Vec3 b = rotate(to[i].turn, along) * Vec3(1, 0, 1);
    const double above = segments[i].parent ? sweeps[*segments[i].parent] : 0;
    const double more = std::remainder(std::atan2(a.cross(b).y, a.dot(b)) - above, 2 * pi);
    sweeps.push_back(above + (a.length() * b.length() > 0.3 ? more : 0));
  }
  return sweeps;
}

Pose swept(Pose from, const Pose& to, std::span<const double> sweeps, double share) {
  for (size_t i = 0; i < from.size(); ++i) {
    const Quat unswept = slerp(from[i].turn, axis_angle({0, 1, 0}, -sweeps[i]) * to[i].turn, share);
    from[i] = {mix(from[i].move, to[i].move, share),
               axis_angle({0, 1, 0}, sweeps[i] * share) * unswept};
  }
  return from;
}

/// `depths` says how far the blended pose is in the ground at each tick. The hips are lifted in one
/// smooth arc that clears them.
void lift_hips_over_ground(std::span<const double> depths, size_t first, const Scope& scope) {
  const auto arc = [&](size_t i) {
    return std::pow(std::sin(pi * static_cast<double>(i) / static_cast<double>(depths.size())), 3);
  };
  double height = 0;
  for (size_t i = 0; i < depths.size(); ++i)
    height = std::max(height, depths[i] / std::max(arc(i), 0.7));
  for (const size_t bone : body_roots(scope.rig)) {
    for (size_t i = 0; i < depths.size(); ++i)
      scope.take.shift(bone, first + i, {0, height * arc(i), 0});
  }
}

/// A get-up's pose, with its body shifted to where the ragdoll lies. Other bones stay as they are.
Pose shifted_body(Pose pose, std::span<const size_t> roots, const Transform& shift,
                  const Take& take, size_t tick) {
  const Rig& rig = *take.rig;
  const Pose world = world_pose(rig, pose);
  for (size_t bone = 0; bone < pose.size(); ++bone) {
    if (std::ranges::none_of(roots, [&](size_t root) { return is_within(rig, bone, root); }))
      pose[bone] = take.local(bone, tick);
  }
  for (const size_t root : roots)
    pose[root] = relative(take.world(rig.parents[root], tick), within(shift, world[root]));
  return pose;
}

void get_up(const Ragdoll& node, const Ground& ground, const Pose& segment_pose, size_t first,
            const Scope& scope, FallReport& report) {
  const Rig& rig = scope.rig;
  Take& take = scope.take;
  const std::span<const Segment> segments = report.segments;
  std::optional<Playback> chosen;
  Fit best{.mismatch = std::numeric_limits<double>::infinity()};
  for (ClipUse source : node.get_ups) {
    source.loops = false;
    Playback player(source, rig);
    const Fit own = fit(landmarks_of(segments, segment_pose_of(segments, rig, player.at(0)), rig),
                        landmarks_of(segments, segment_pose, rig), ground, rig.size);
    if (chosen && own.mismatch >= best.mismatch) continue;
    best = own;
    chosen = std::move(player);
    report.get_up = source.clip;
  }
  report.mismatch = best.mismatch;
  report.end_time = take.time_of(first) + chosen->duration();
  const PoseWriter writer(take, segments);
  const std::vector<size_t> roots = body_roots(rig);
  std::vector<double> sweeps;
  std::vector<double> depths;
  for (size_t tick = first; tick < take.ticks; ++tick) {
    const double elapsed = take.time_of(tick - first);
    const Pose pose = shifted_body(chosen->at(elapsed / std::max(chosen->duration(), 1e-9)), roots,
                                   best.shift, take, tick);
    const Pose lying = segment_pose_of(segments, rig, take.pose(tick));
    const Pose rising = segment_pose_of(segments, rig, pose);
    const double share = scope.alpha[tick] * eased(elapsed, node.blend_out);
    writer.blend_to(tick, pose, share);
    if (elapsed >= node.blend_out) continue;
    if (sweeps.empty()) sweeps = sweeps_between(segments, lying, rising, rig);
    writer.blend_to_segments(tick, swept(lying, rising, sweeps, share), 1);
    depths.push_back(
        depth_of(segments, segment_pose_of(segments, rig, take.pose(tick)), ground, rig.size) -
        std::max(depth_of(segments, rising, ground, rig.size), 0.02 * rig.size));
  }
  lift_hips_over_ground(depths, first, scope);
}

double limit_error(std::span<const Segment> segments, const Pose& segment_pose) {
  double worst = 0;
  for (size_t i = 1; i < segments.size(); ++i)
    worst = std::max(worst, std::sqrt(squared_gap(
                                segments[i].range,
                                joint_angles(segments[i], segment_pose[*segments[i].parent].turn,
                                             segment_pose[i].turn))));
  return worst;
}

double fastest_move(const Pose& before, const Pose& after) {
  double most = 0;
  for (size_t i = 0; i < before.size(); ++i)
    most = std::max(most, (after[i].move - before[i].move).length());
  return most;
}

}  // namespace

FallReport fall(const Ragdoll& node, const Ground& ground, const Scope& scope) {
  const Rig& rig = scope.rig;
  Take& take = scope.take;
  if (node.start >= take.duration - take.step()) {
    throw Error(
        Fault::usage,
        "start is {:g} s, and \"{}\" ends at {:.3g} s. Make a longer clip with [[new_clip]].",
        node.start, take.name, take.duration);
  }
  FallReport report{build_segments(node, scope)};
  const std::span<const Segment> segments = report.segments;
  const std::vector<double> strengths = scope.numbers(node.strength);
  std::optional<Playback> followed;
  if (node.follow) followed.emplace(*node.follow, rig);

  const auto first = static_cast<size_t>(node.start / take.step());
  Pose segment_pose = segment_pose_of(segments, rig, take.pose(first));
  shrink_capsules_in_ground(report.segments, segment_pose, ground, rig.size);
  RagdollWorld world(segments, segment_pose, segment_pose_of(segments, rig, take.pose(first + 1)),
                     take.step(), ground, node.friction, rig.size);
  const Pose upright = segment_pose;
  const double floor = ground_under(ground, segment_pose[0].move).point.y;
  const double height = std::min(rig.size, rig.height);  // an animal is longer than it is tall
  const PoseWriter writer(take, segments);
  double still = 0;
  std::optional<std::pair<size_t, Pose>> at_rest;
  for (size_t tick = first + 1; tick < take.ticks; ++tick) {
    stop_if_cancelled();
    const double elapsed = take.time_of(tick - first);
    const double pushed = eased(elapsed, push_time) - eased(elapsed - take.step(), push_time);
    for (size_t i = 0; i < segments.size() && pushed > 0; ++i)
      world.add_velocity(
          i, node.push * (pushed * std::clamp((upright[i].move.y - floor) / height, 0.0, 1.0)));
    if (!at_rest || take.time_of(tick - at_rest->first) < node.blend_out || node.get_ups.empty()) {
      world.step(
          take.step(),
          segment_pose_of(segments, rig,
                          followed ? followed->at(elapsed / std::max(followed->duration(), 1e-9))
                                   : take.pose(tick)),
          strengths[tick]);
    }
    const Pose before = std::exchange(segment_pose, world.pose());
    still = fastest_move(before, segment_pose) < still_speed * rig.size * take.step() &&
                    elapsed > push_time
                ? still + take.step()
                : 0;
    if (!at_rest && (still > still_time || elapsed > node.longest_fall))
      at_rest = {tick, segment_pose};
    report.limit_error = std::max(report.limit_error, limit_error(segments, segment_pose));
    writer.blend_to_segments(tick, segment_pose, scope.alpha[tick] * eased(elapsed, node.blend_in));
  }
  if (at_rest) report.rest_time = take.time_of(at_rest->first);
  if (at_rest && !node.get_ups.empty())
    get_up(node, ground, at_rest->second, at_rest->first, scope, report);
  return report;
}

NodeReport apply(const Ragdoll& node, const Surroundings& surroundings, const Scope& scope) {
  const Take& take = scope.take;
  const FallReport result = fall(node, surroundings.ground, scope);
  NodeReport report{.solve = {.limit_error = result.limit_error}, .get_up = result.get_up};
  for (const Segment& segment : result.segments)
    report.guides.push_back({"capsule", scope.rig.names[segment.bone], segment.from,
                             segment.to - segment.from, Vec3(segment.radius)});
  if (!result.get_up.empty()) {
    report.notes.info(
        "get_up",
        fmt::format(
            R"(In {}, it lies still at {:.2f} s and gets up with "{}", whose first pose is {:.2g} m off.)",
            take.name, *result.rest_time, result.get_up, result.mismatch));
  }
  if (!node.get_ups.empty() && (!result.rest_time || result.end_time > take.duration)) {
    report.notes.warn(
        "unfinished_fall",
        fmt::format("{} ends before it is up again. Give it a duration of {} s.", take.name,
                    result.rest_time ? fmt::format("{:.1f}", result.end_time + 0.05)
                                     : fmt::format("more than {:g}", take.duration)));
  }
  return report;
}

}  // namespace vatbake::sim
