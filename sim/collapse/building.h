// What a collapse starts from.
#pragma once

#include <span>
#include <string>

#include "sim/rigid/world.h"
#include "sim/scene/body.h"
#include "sim/scene/bond.h"
#include "sim/scene/motion.h"

namespace vatbake::sim {

/// A collider as hulls, with its path.
struct MovingCollider {
  Body body;
  Motion motion;  // one column, about its centre of mass; it holds its end
};

/// The lists before `bounds` have one entry for each piece.
struct Building {
  std::span<const Body> bodies;
  std::vector<std::string> names;
  std::vector<Substance> substances;
  Box3 bounds;  // of the meshes
  std::span<const MovingCollider> colliders;
  std::span<const Bond> bonds;
};

/// What every force may know before the first step.
struct Setup {
  const Building& building;
  std::vector<bool> is_pinned;  // by piece
  double ground_level = 0;      // m
  double piece_size = 1;        // m, the median piece's diameter
  double gravity = 0;           // m/s²
  bool bears_load = false;
  size_t frames = 0;  // of the clip
  double fps = 30;
  uint64_t seed = 1;

  [[nodiscard]] size_t pieces() const { return building.bodies.size(); }
  /// The time of the clip's last frame, in seconds.
  [[nodiscard]] double clip_end() const { return static_cast<double>(frames - 1) / fps; }
  /// For scales that must not be 0 in a job with no gravity.
  [[nodiscard]] double usual_gravity() const { return gravity > 0 ? gravity : earth_gravity; }
  /// √(the model's size / g), in seconds: about how long it takes to come down.
  [[nodiscard]] double fall_time() const {
    return std::sqrt(longest_side(building.bounds) / usual_gravity());
  }
  /// Things closer than this many metres are taken to touch.
  [[nodiscard]] double touching() const { return 0.02 * piece_size; }
};

}  // namespace vatbake::sim
