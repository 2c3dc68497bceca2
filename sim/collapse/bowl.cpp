#include "sim/collapse/bowl.h"

#include "sim/core/names.h"
#include "sim/settings/codecs.h"

namespace vatbake::sim {
namespace {

constexpr double packing = 0.4;     // the share of a loose heap that is solid
constexpr double heap_slope = 0.9;  // rubble stands at up to about 42°

/// How high the debris can reach above the bottom of a bowl.
double pile_height(std::span<const Body> bodies, double curvature, double model_height) {
  double volume = 0;
  double largest = 0;
  for (const Body& body : bodies) {
    volume += mass_properties(body.hulls).volume / packing;
    largest = std::max(largest, diameter_of(body));
  }
  const double poured = std::sqrt(2 * curvature * volume / pi);
  const double heaped = std::cbrt(3 * heap_slope * heap_slope * volume / pi);
  // A building that drops straight may also land standing.
  return std::max(std::max(poured, heaped) + largest, model_height + largest / 2);
}

/// The farthest that a piece flies sideways before it is below the ground, or the clip is over.
double throw_distance(const Setup& setup, std::span<const double> speeds,
                      const PhysicsSettings& physics) {
  double distance = 0;
  for (size_t i = 0; i < setup.pieces(); ++i) {
    const double height = bounds_of(setup.building.bodies[i]).max.y - setup.ground_level;
    distance =
        std::max(distance, speeds[i] * std::min(fall_seconds(physics, height), setup.clip_end()));
  }
  return distance;
}

void warn_if_too_small(const Bowl& bowl, const Setup& setup, Notes& notes) {
  const Ground ground = ground_of(bowl, setup.ground_level);
  const auto outside =
      static_cast<size_t>(std::ranges::count_if(setup.building.bodies, [&](const Body& body) {
        return ground.height_above(body.mass.center) < 0;
      }));
  if (outside == 0) return;
  notes.warn("bowl_too_small",
             fmt::format("The bowl's wall passes through the model, with {} outside it. Raise "
                         "bowl.radius or bowl.drop.",
                         counted(outside, "piece")),
             outside);
}

}  // namespace

Settings settings_of(FloorSettings& floor) {
  using namespace codec;
  return {
      {"floor.kind", floor.kind, choice<FloorKind>({"bowl", "ground", "none"}),
       "Where debris ends up. With bowl, it falls through the ground into a hidden bowl. With "
       "ground, it lands on the ground. With none, it falls for ever."},
      {"floor.ground_level", floor.ground_level, or_auto(number(-far, far, metres)),
       "The height of the ground; by default the model's lowest point. Raise it for a building "
       "with foundations."},
      {"bowl.radius", floor.radius, or_auto(number(1e-3, far, metres)),
       "The bowl's radius at its rim; by default wider than any piece is thrown. Its wall goes on "
       "above the rim, so nothing can escape."},
      {"bowl.depth", floor.depth, or_auto(number(0, far, metres)),
       "The bowl's depth, from its rim to its bottom. More gathers the debris into a tighter "
       "pile."},
      {"bowl.drop", floor.drop, or_auto(number(0, far, metres)),
       "How far the bowl's rim is below the ground; by default enough to keep the pile out of "
       "sight."},
      {"bowl.center", floor.center, or_auto(vec2(-far, far, metres)),
       "The x and z of the bowl's middle; by default under the middle of the model."},
  };
}

std::optional<Bowl> fitted_bowl(const FloorSettings& floor, const Setup& setup,
                                std::span<const double> throw_speeds,
                                const PhysicsSettings& physics, Notes& notes) {
  if (floor.kind != FloorKind::bowl) return std::nullopt;
  const Box3 model = bounds_of(setup.building.bodies);
  const Vec2 middle(model.center().x, model.center().z);
  const double footprint = std::hypot(model.size().x, model.size().z) / 2;
  const double thrown = throw_distance(setup, throw_speeds, physics);
  Bowl bowl{.center = floor.center.value_or(middle)};
  // Pieces also slide and tumble off those below, which carries them up to about half its height.
  bowl.radius = floor.radius.value_or((bowl.center - middle).length() + 1.1 * footprint + thrown +
                                      model.size().y / 2);
  bowl.depth = floor.depth.value_or(std::min(0.4 * bowl.radius, model.size().y + thrown));
  const double pile =
      pile_height(setup.building.bodies, bowl.depth / (bowl.radius * bowl.radius), model.size().y);
  const double foundation = std::max(setup.ground_level - model.min.y, 0.0);
  bowl.drop = floor.drop.value_or(foundation + std::max(pile - bowl.depth, pile / 2));
  warn_if_too_small(bowl, setup, notes);
  return bowl;
}

std::optional<Ground> ground_of(FloorKind kind, const Backdrop& backdrop) {
  const double level = backdrop.ground_level.value();
  if (backdrop.bowl) return ground_of(*backdrop.bowl, level);
  return kind == FloorKind::ground ? std::optional(Ground{{0, level, 0}}) : std::nullopt;
}

}  // namespace vatbake::sim
