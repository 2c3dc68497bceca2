// Flies chips as small balls, which bounce off the pieces and the ground but push nothing.
#pragma once

#include "sim/collapse/building.h"

namespace vatbake::sim {

/// All that chips meet.
struct ChipWorld {
  std::span<const Body> bodies;
  const Motion& motion;  // of the bodies
  std::span<const MovingCollider> colliders;
  std::optional<Ground> ground;
  double ground_level = 0;  // m; below this is out of sight
  double gravity = 0;       // m/s²
};

/// A chip rides within a piece until that frame, and then leaves it.
struct Launch {
  size_t piece = 0;
  size_t frame = 0;
  Vec3 center{0};     // at rest
  Vec3 velocity{0};   // m/s, on top of the piece's, and in its axes
  Vec3 spin{0};       // rad/s
  double radius = 0;  // m
  double growth = 1;  // the scale that it takes on as it leaves
};

/// A column for each, about its centre.
[[nodiscard]] Motion fly(std::span<const Launch> launches, const ChipWorld& world);

}  // namespace vatbake::sim
