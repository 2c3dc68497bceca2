#include "sim/collapse/kick.h"

#include <Imath/ImathBoxAlgo.h>

#include <algorithm>

#include "sim/core/parallel.h"
#include "sim/geometry/box_tree.h"
#include "sim/geometry/sampling.h"
#include "sim/settings/codecs.h"

namespace vatbake::sim {
namespace {

constexpr double push_share = 0.3;    // of √(g · the model's thickness)
constexpr double rise_share = 0.1;    // of the longest push
constexpr double spin_share = 0.5;    // the speed of a piece's rim, as a share of the push
constexpr double hop_height = 0.015;  // of the model's
constexpr double detour_cost = 0.3;   // of that thickness, for a way out at a right angle
constexpr double longest_push = 2;    // of √(the model's thickness / g)
constexpr double randomness = 0.25;   // of a push
constexpr int ways_tried = 12;

/// Toward the nearest side: longest at the side itself, and across a wall rather than along it.
Vec3 outward(const Box3& model, const Vec3& point) {
  const Vec3 half = model.size() / 2;
  const Vec3 from = point - model.center();
  const Vec3 away = Vec3(from.x / (half.x * half.x), 0, from.z / (half.z * half.z)).normalized();
  const double outness = std::max(std::abs(from.x) / half.x, std::abs(from.z) / half.z);
  return away * (0.3 + 0.7 * outness);
}

/// How far a level ray from a piece runs through the boxes of the pieces that are freed after it.
double blocked_for(size_t piece, const Vec3& from, const Vec3& way, std::span<const Box3> boxes,
                   const BoxTree& tree, const ReleaseTimes& times) {
  const auto exit_of = [&](const Box3& box) {
    Vec3 entry;
    Vec3 exit;
    return findEntryAndExitPoints(Imath::Line3d(from, from + way), box, entry, exit)
               ? way.dot(exit - from)
               : 0;
  };
  double farthest = 0;
  tree.search(
      from + way * 1e9, [&](const Box3& box) { return exit_of(box) > farthest; },
      [&](uint32_t other) {
        if (other != piece && (!times[other] || *times[other] >= *times[piece]))
          farthest = std::max(farthest, exit_of(boxes[other]));
      });
  return farthest;
}

/// The time up to which pieces are among the first few to be freed. It is negative if many go at
/// once.
double end_of_opening(const ReleaseTimes& times, double seconds) {
  double first = std::numeric_limits<double>::infinity();
  for (const std::optional<double>& time : times) first = std::min(first, time.value_or(first));
  const auto early = std::ranges::count_if(
      times, [&](const auto& time) { return time && *time <= first + seconds; });
  return 3 * early > std::ssize(times) ? -1 : first + seconds;
}

}  // namespace

Settings settings_of(KickSettings& kick) {
  using namespace codec;
  return {
      {"kick.strength", kick.strength, number(0, 1e4),
       "Scales the outward push and the spin that the sweep gives each piece. More throws debris "
       "further, and 0 lets it only drop."},
      {"kick.spin", kick.spin, number(0, 100),
       "Scales the spin of the sweep's kick, and not its push. More makes pieces tumble."},
      {"kick.duration", kick.duration, or_auto(number(0, 10, seconds)),
       "The longest that a piece is pushed, if it has not begun to fall by then; by default 1.6 s "
       "for a building 6 m thick."},
  };
}

std::vector<Kick> make_kicks(const Setup& setup, const ReleaseTimes& times,
                             const KickSettings& settings) {
  const std::span<const Body> bodies = setup.building.bodies;
  const Box3 model = bounds_of(bodies);
  const Vec3 size = model.size();
  const double thickness = std::max(std::min(size.x, size.z), size.y / 3);
  const double usual_speed = push_share * std::sqrt(earth_gravity * thickness);
  const double speed = settings.strength * usual_speed;
  const double duration =
      settings.duration.value_or(longest_push * std::sqrt(thickness / earth_gravity));
  const double rise_time = rise_share * duration;

  std::vector<Box3> boxes;
  for (const Body& body : bodies) boxes.push_back(bounds_of(body));
  const BoxTree tree(boxes);
  const double opening = end_of_opening(times, rise_time);
  std::vector<Kick> kicks(bodies.size());
  parallel_for(speed > 0 ? bodies.size() : 0, 64, [&](size_t i) {
    if (!times[i]) return;
    Random random(setup.seed, i);
    const Vec3& center = bodies[i].mass.center;
    const Vec3 usual =
        (outward(model, center) + random_direction(random) * Vec3(randomness, 0, randomness))
            .normalized();
    std::pair<double, int> best(std::numeric_limits<double>::infinity(), 0);
    const auto way_at = [&](int turn) {
      return rotate(axis_angle({0, 1, 0}, 2 * pi * turn / ways_tried), usual);
    };
    for (int turn = 0; turn < ways_tried; ++turn) {
      const double detour = detour_cost * thickness * (1 - way_at(turn).dot(usual));
      if (detour < best.first)
        best = std::min(best,
                        {detour + blocked_for(i, center, way_at(turn), boxes, tree, times), turn});
    }
    const Vec3 away = way_at(best.second) * random.uniform(0.7, 1.3);
    // Mostly a roll over the outer edge, as if toppling. Small pieces spin no faster than middling
    // ones.
    const Vec3 axis = Vec3(0, 1, 0).cross(away) + random_direction(random) * 0.4;
    const double radius = std::max(diameter_of(bodies[i]) / 2, thickness / 6);
    // One that lies on the ground has nowhere to fall, and would only be dragged along.
    const bool is_down = boxes[i].min.y < setup.ground_level + 0.1 * boxes[i].size().y;
    kicks[i] = {away * speed, axis * (settings.spin * spin_share * speed / radius), rise_time,
                is_down ? rise_time : duration};
    if (!is_down && *times[i] <= opening && best.first > 0.25 * radius)
      kicks[i].jolt = random.uniform(0.6, 1) * std::sqrt(2 * hop_height * size.y * setup.gravity);
  });
  return kicks;
}

}  // namespace vatbake::sim
