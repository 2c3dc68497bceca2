// Gives each piece its mass and the convex shapes that collide in its place.
#pragma once

#include <vector>

#include "sim/core/notes.h"
#include "sim/scene/body.h"
#include "sim/scene/model.h"
#include "sim/settings/setting.h"

namespace vatbake::sim {

struct CollisionSettings {
  std::optional<double> tolerance;  // m; the radius of the largest ball of air that a hull may hold
  size_t max_hulls = 24;            // for one piece; each costs time in every step
};

[[nodiscard]] Settings settings_of(CollisionSettings& collision);

/// A closed piece weighs what it encloses. An open, flat or tangled one weighs what its hulls do.
[[nodiscard]] std::vector<Body> make_bodies(std::span<const Part> pieces,
                                            const CollisionSettings& settings, Notes& notes);

}  // namespace vatbake::sim
