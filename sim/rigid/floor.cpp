#include "sim/rigid/floor.h"

#include <algorithm>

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

}  // namespace

BowlSettings fit_bowl(BowlSettings bowl, std::span<const Body> bodies, double ground_level,
                      double throw_distance) {
  const Box3 model = bounds_of(bodies);
  const Vec2 middle(model.center().x, model.center().z);
  const double footprint = std::hypot(model.size().x, model.size().z) / 2;
  bowl.center = bowl.center.value_or(middle);
  // Pieces also slide and tumble off those below, which carries them up to about half its height.
  bowl.radius = bowl.radius.value_or((*bowl.center - middle).length() + 1.1 * footprint +
                                     throw_distance + model.size().y / 2);
  bowl.depth = bowl.depth.value_or(std::min(0.4 * *bowl.radius, model.size().y + throw_distance));
  const double pile =
      pile_height(bodies, *bowl.depth / (*bowl.radius * *bowl.radius), model.size().y);
  const double foundation = std::max(ground_level - model.min.y, 0.0);
  bowl.drop = bowl.drop.value_or(foundation + std::max(pile - *bowl.depth, pile / 2));
  return bowl;
}

Floor floor_of(const BowlSettings& bowl, double ground_level) {
  const Vec2 center = bowl.center.value();
  const double depth = bowl.depth.value();
  const double radius = bowl.radius.value();
  return {{center.x, ground_level - bowl.drop.value() - depth, center.y},
          depth / (radius * radius)};
}

}  // namespace vatbake::sim
