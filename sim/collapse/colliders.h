// Moves the building's colliders along their paths. Nothing can stop one.
#pragma once

#include "sim/collapse/force.h"

namespace vatbake::sim {

/// It has no settings of its own: the colliders come with the building.
struct ColliderMotion {};

[[nodiscard]] Settings settings_of(ColliderMotion& motion);
[[nodiscard]] std::unique_ptr<Force> make_force(const ColliderMotion& motion, const Setup& setup,
                                                Notes& notes);

}  // namespace vatbake::sim
