// What debris lands on.
#pragma once

#include <optional>
#include <span>

#include "sim/scene/body.h"

namespace vatbake::sim {

/// The solid below y = bottom.y + curvature · (distance from the axis)². It has no edge to fall
/// off and no thickness to tunnel through. Flat ground has curvature 0.
struct Floor {
  Vec3 bottom{0};
  double curvature = 0;  // 1/m

  [[nodiscard]] double height_above(const Vec3& point) const {
    const Vec3 from = point - bottom;
    return from.y - curvature * (from.x * from.x + from.z * from.z);
  }
};

/// A paraboloid's measures, in metres. What is left unset is chosen to suit the debris.
struct BowlSettings {
  std::optional<double> radius;  // at the rim; the wall goes on above it
  std::optional<double> depth;   // from the rim to the bottom
  std::optional<double> drop;    // from the ground level to the rim
  std::optional<Vec2> center;    // x and z
};

/// A bowl whose rim lies outside every piece's fall, and whose pile stays below `ground_level`.
/// `throw_distance` is the farthest that a piece flies sideways before it reaches that level.
[[nodiscard]] BowlSettings fit_bowl(BowlSettings bowl, std::span<const Body> bodies,
                                    double ground_level, double throw_distance);

/// Every measure of `bowl` must be set.
[[nodiscard]] Floor floor_of(const BowlSettings& bowl, double ground_level);

}  // namespace vatbake::sim
