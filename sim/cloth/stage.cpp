#include "sim/cloth/stage.h"

#include "sim/core/names.h"

namespace vatbake::sim {
namespace {

constexpr double tick_rate = 240;  // Hz, at least

// As shares of the cloth's size.
constexpr double fine_margin = 0.02;
constexpr double coarse_margin = 0.04;

std::vector<Vec3> skinned_points(const Garment& garment, std::span<const Mat4> motions) {
  std::vector<Vec3> places;
  for (size_t i = 0; i < garment.movers.size(); ++i)
    places.push_back(moved(garment.sheet.points[i], garment.movers[i], motions));
  return places;
}

std::vector<Wind> winds_in(const ClothPhysics& physics, const Shot& shot) {
  std::vector<Wind> winds = physics.winds;
  if (physics.wind_speed > 0 && matches_any(physics.windy_clips, shot.clip->name))
    winds.push_back({constant(physics.wind_speed), physics.wind_direction, {}, 0, physics.gusts});
  // A wind that blows from the start has also blown while the cloth settled.
  for (Wind& wind : winds) {
    if (wind.start == 0 && !wind.duration) wind.start = -1e6;
  }
  return winds;
}

/// How fast the air passes the cloth, for the most part.
double usual_airspeed(const ClothPhysics& physics, const Shot& shot, const Puppet& puppet) {
  Vec3 sum = -puppet.travel() / (shot.step * static_cast<double>(shot.frames));
  for (const Wind& wind : winds_in(physics, shot)) {
    sum += wind.direction.normalized() * std::ranges::max(wind.speed.keys, {}, [](const Key& key) {
                                           return key.value.x;
                                         }).value.x;
  }
  return std::max(sum.length(), 2.0);
}

/// A coarse mesh cuts across the curves between its vertices, so it needs a wider gap.
double usual_margin(const Garment& garment) {
  const std::vector<TrianglePoints> triangles = triangles_of(garment.visible.mesh);
  double area = 0;
  for (const TrianglePoints& corners : triangles) area += area_vector(corners).length();
  const double side = std::sqrt(2 * area / static_cast<double>(triangles.size()));
  const double size = std::sqrt(area_of(garment.sheet));
  return std::clamp(0.3 * side, fine_margin * size, coarse_margin * size);
}

ContactFinder finder_for(const Garment& garment, const ClothPhysics& physics) {
  std::vector<Obstacle> obstacles = garment.body;
  for (const Collider& collider : physics.colliders)
    std::ranges::move(obstacles_of(collider, garment.model), std::back_inserter(obstacles));
  const ClothSheet& sheet = garment.sheet;
  const bool falls = std::count(sheet.is_pinned.begin(), sheet.is_pinned.end(), true) == 0;
  if (physics.has_ground && (physics.ground_level || garment.stands_on_ground || falls)) {
    const double level =
        physics.ground_level.value_or(std::min(0.0, bounds_of(sheet.points).min.y));
    obstacles.push_back(
        {.name = "the ground", .shape = {ShapeKind::plane, {{0, level, 0}}, {0, 1, 0}}});
  }
  const double margin = physics.margin.value_or(usual_margin(garment));
  return {sheet, std::move(obstacles), margin + garment.thickness / 2};
}

}  // namespace

ClothStage::ClothStage(const Garment& garment, const ClothPhysics& physics, const Shot& shot,
                       const Puppet& puppet, uint64_t seed, std::vector<Mat4> motions)
    : garment_(garment),
      puppet_(puppet),
      ticks_in_frame_(static_cast<int>(std::ceil(shot.step * tick_rate * 0.97))),
      tick_seconds_(shot.step / ticks_in_frame_),
      gravity_(physics.gravity),
      tether_slack_(1 + physics.fabric.max_stretch),
      is_loop_(shot.loops),
      paths_(paths_to_pins(garment.sheet)),
      motions_(std::move(motions)),
      loads_{skinned_points(garment, motions_)},
      solver_(garment.sheet, fabric_of(physics.fabric),
              {tick_seconds_, physics.max_substeps, physics.collides_with_itself}, loads_.targets),
      finder_(finder_for(garment, physics)),
      wind_(winds_in(physics, shot), seed, shot.period()),
      is_wind_even_(
          std::ranges::none_of(physics.winds, [](const Wind& w) { return w.center.has_value(); })),
      air_(garment.sheet, physics.air, fabric_of(physics.fabric).density,
           usual_airspeed(physics, shot, puppet), seed, shot.period()) {}

/// A tether keeps each point within reach of its pin, so that a jerk is felt at once at the far
/// hem (Kim and others, 2012). Only leashes that may go taut are listed.
void ClothStage::add_leashes(std::span<const Vec3> last_targets) {
  const std::span<const Vec3> places = solver_.places();
  const std::span<const Vec4f> velocities = solver_.velocities();
  loads_.leashes.clear();
  for (uint32_t i = 0; i < places.size(); ++i) {
    if (garment_.sheet.is_pinned[i]) continue;
    const auto add = [&](const Vec3& from, const Vec3& to, double length) {
      const Vec3 ahead =
          places[i] + (xyz(velocities[i]) * tick_seconds_ - (to - from)) * 1.5 - from;
      if (ahead.length2() > 0.995 * length * length)
        loads_.leashes.push_back({i, places[i] - from, static_cast<float>(length), to - from});
    };
    const auto& [length, pin] = paths_[i];
    add(places[pin], loads_.targets[pin], length * tether_slack_);
    if (!last_targets.empty()) add(last_targets[i], loads_.targets[i], garment_.max_distances[i]);
  }
}

void ClothStage::tick(double time, std::vector<Mat4> motions, double posed_share) {
  const ClothSheet& sheet = garment_.sheet;
  std::vector<Vec3> last_targets;
  if (!garment_.max_distances.empty()) last_targets = loads_.targets;
  for (size_t i = 0; i < sheet.points.size(); ++i) {
    if (sheet.is_pinned[i] || !last_targets.empty())
      loads_.targets[i] = moved(sheet.points[i], garment_.movers[i], motions);
  }
  add_leashes(last_targets);
  const std::span<const Vec3> places = solver_.places();
  loads_.contacts = finder_.contacts(places, solver_.velocities(), motions_, motions, tick_seconds_,
                                     posed_share < 1);
  loads_.accelerations.assign(places.size(),
                              {0, static_cast<float>(-gravity_ * posed_share), 0, 0});
  std::vector<Vec3> winds;
  for (const Vec3& place : places.first(is_wind_even_ ? 1 : places.size()))
    winds.push_back(wind_.velocity(place, is_loop_ ? puppet_.clip_time(time) : time) * posed_share);
  air_.accelerate(places, solver_.velocities(), winds, time, tick_seconds_, loads_.accelerations);
  solver_.step(loads_);
  motions_ = std::move(motions);
}

}  // namespace vatbake::sim
