// Chooses what debris lands on, and sizes the bowl to suit the debris.
#pragma once

#include "sim/collapse/building.h"
#include "sim/core/notes.h"
#include "sim/fields/backdrop.h"

namespace vatbake::sim {

enum class FloorKind { bowl, ground, none };

/// Lengths are in metres, as in `Bowl`. What is left unset is chosen to suit the debris.
struct FloorSettings {
  FloorKind kind = FloorKind::bowl;
  std::optional<double> ground_level;
  std::optional<double> radius;
  std::optional<double> depth;
  std::optional<double> drop;
  std::optional<Vec2> center;
};

[[nodiscard]] Settings settings_of(FloorSettings& floor);

/// A bowl whose rim lies outside every piece's fall, and whose pile stays below the ground level.
/// None if the floor is of another kind. `throw_speeds` are sideways, in m/s, by piece.
[[nodiscard]] std::optional<Bowl> fitted_bowl(const FloorSettings& floor, const Setup& setup,
                                              std::span<const double> throw_speeds,
                                              const PhysicsSettings& physics, Notes& notes);

[[nodiscard]] std::optional<Ground> ground_of(FloorKind kind, const Backdrop& backdrop);

}  // namespace vatbake::sim
