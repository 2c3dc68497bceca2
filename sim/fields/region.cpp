#include "sim/fields/region.h"

#include <algorithm>
#include <array>

#include "sim/core/assert.h"
#include "sim/core/parallel.h"
#include "sim/settings/codecs.h"

namespace vatbake::sim {
namespace {

// A box that turns is followed in slices this small, and taken to move straight within each.
constexpr double turn_per_slice = 1 * degree;

constexpr double first_share = 0.06;  // of the points, that a preset box holds from its start
constexpr size_t preset_keys = 8;

BoxKey mix_keys(const BoxKey& a, const BoxKey& b, double share) {
  return {mix(a.time, b.time, share), mix(a.position, b.position, share),
          mix(a.size, b.size, share), mix(a.rotation, b.rotation, share)};
}

struct BoxPose {
  BoxKey key;
  Quat to_local;
};

std::vector<BoxPose> slices_of(const SweepBox& box) {
  std::vector<BoxPose> poses;
  const auto add = [&](const BoxKey& key) { poses.push_back({key, ~from_euler(key.rotation)}); };
  for (size_t i = 0; i < box.keys.size(); ++i) {
    const BoxKey& from = box.keys[i == 0 ? 0 : i - 1];
    const BoxKey& to = box.keys[i];
    const auto count =
        static_cast<int>((to.rotation - from.rotation).length() / turn_per_slice) + 1;
    for (int slice = 1; slice < count; ++slice)
      add(mix_keys(from, to, static_cast<double>(slice) / count));
    add(to);
  }
  return poses;
}

/// How far the point lies outside each of the six faces.
std::array<double, 6> face_distances(const BoxPose& pose, const Vec3& point) {
  const Vec3 local = rotate(pose.to_local, point - pose.key.position);
  const Vec3 above = local - pose.key.size / 2;
  const Vec3 below = -local - pose.key.size / 2;
  return {above.x, above.y, above.z, below.x, below.y, below.z};
}

/// Solved, not sampled, so that a thin fast box misses nothing.
std::optional<double> entry_time(const BoxPose& from, const BoxPose& to, const Vec3& point) {
  const std::array before = face_distances(from, point);
  const std::array after = face_distances(to, point);
  double enters = 0;
  double leaves = 1;
  for (size_t face = 0; face < before.size(); ++face) {
    if (before[face] > 0 && after[face] > 0) return std::nullopt;
    const double crossing = before[face] / (before[face] - after[face]);
    if (before[face] > 0) enters = std::max(enters, crossing);
    if (after[face] > 0) leaves = std::min(leaves, crossing);
  }
  if (enters > leaves) return std::nullopt;
  return mix(from.key.time, to.key.time, enters);
}

std::optional<double> first_entry(std::span<const BoxPose> poses, const Vec3& point) {
  for (size_t i = 0; i < poses.size(); ++i) {
    if (const auto time = entry_time(poses[i == 0 ? 0 : i - 1], poses[i], point)) return time;
  }
  return std::nullopt;
}

Vec3 heading_of(SweepDirection direction) {
  const std::array<Vec3, 7> headings{
      {{0, -1, 0}, {0, 1, 0}, {1, 0, 0}, {-1, 0, 0}, {0, 0, 1}, {0, 0, -1}, {0, 0, 0}}};
  return headings[static_cast<size_t>(direction)];
}

}  // namespace

Settings settings_of(BoxKey& key) {
  using namespace codec;
  return {
      {"time", key.time, number(0, an_hour, seconds), "When the box is at this key."},
      {"position", key.position, vec3(-far, far, metres), "Where the box's centre is."},
      {"size", key.size, vec3(0, far, metres), "The box's size, from face to face."},
      {"rotation", key.rotation, vec3(-36000, 36000, degrees),
       "The box's turn about X, then Y, then Z."},
  };
}

Settings settings_of(SweepBox& box) {
  using namespace codec;
  const auto in_order = [](const std::vector<BoxKey>& keys) {
    return std::ranges::is_sorted(keys, {}, &BoxKey::time);
  };
  return {{"keys", box.keys, such_that(list_of(table_of<BoxKey>()), "in order of time", in_order),
           "Where the box is, and when. It moves evenly from one key to the next."}};
}

Settings settings_of(SweepSphere& sphere) {
  using namespace codec;
  return {
      {"center", sphere.center, vec3(-far, far, metres), "The point that the sphere grows from."},
      {"radius", sphere.radius, number(1e-6, far, metres), "The radius that the sphere grows to."},
      {"start", sphere.start, number(0, an_hour, seconds), "When the sphere starts to grow."},
      {"duration", sphere.duration, number(0, an_hour, seconds),
       "How long the sphere takes to grow."},
  };
}

SweepBox preset_sweep(SweepDirection direction, const Box3& model, std::span<const Vec3> points,
                      double start, double end) {
  VATBAKE_ASSERT(direction != SweepDirection::none && start <= end && !points.empty());
  // A little too large, so that the box is sure to hold a point on the model's very edge.
  const double margin = 1e-3 * longest_side(model);
  const Vec3 size = model.size() + Vec3(2 * margin);
  const Vec3 heading = heading_of(direction);
  std::vector<double> depths;
  for (const Vec3& point : points) depths.push_back(heading.dot(point));
  std::ranges::sort(depths);
  depths.erase(depths.begin(),
               depths.begin() +
                   static_cast<std::ptrdiff_t>(first_share * static_cast<double>(depths.size())));

  SweepBox box;
  for (size_t key = 0; key <= preset_keys; ++key) {
    const double by_count = static_cast<double>(key) / preset_keys;
    const double depth = depths[key * (depths.size() - 1) / preset_keys];
    const double by_depth = depths.back() - depths[0] > margin
                                ? (depth - depths[0]) / (depths.back() - depths[0])
                                : by_count;
    const double share =
        direction == SweepDirection::down ? (by_count + std::sqrt(by_depth)) / 2 : by_depth;
    const double behind =
        depth + margin - heading.dot(model.center()) - std::abs(heading.dot(size)) / 2;
    box.keys.push_back({mix(start, end, share), model.center() + heading * behind, size});
  }
  return box;
}

std::optional<BoxKey> box_at(const SweepBox& box, double time) {
  const auto next = std::ranges::upper_bound(box.keys, time, {}, &BoxKey::time);
  if (next == box.keys.begin()) return std::nullopt;
  if (next == box.keys.end()) return box.keys.back();
  return mix_keys(next[-1], *next, (time - next[-1].time) / (next->time - next[-1].time));
}

ReleaseTimes release_times(std::span<const Vec3> points, std::span<const SweepBox> boxes,
                           double end) {
  ReleaseTimes times(points.size());
  for (const SweepBox& box : boxes) {
    const std::vector<BoxPose> poses = slices_of(box);
    parallel_for(points.size(), 256, [&](size_t i) {
      const std::optional<double> time = first_entry(poses, points[i]);
      if (time && *time < times[i].value_or(end)) times[i] = time;
    });
  }
  return times;
}

}  // namespace vatbake::sim
