// Gives each piece its mass and the convex shapes that collide in its place.
#pragma once

#include <vector>

#include "sim/scene/body.h"
#include "sim/scene/model.h"

namespace vatbake::sim {

/// A closed piece weighs what it encloses. An open, flat or tangled one weighs what its hull does.
[[nodiscard]] std::vector<Body> make_bodies(std::span<const Part> pieces);

}  // namespace vatbake::sim
