// What a bake costs the game, in memory and in accuracy.
#pragma once

#include "bake/format/bake.h"

namespace vatbake::bake {

/// The furthest that a vertex moves, in metres, if an engine rounds the textures to half floats.
[[nodiscard]] double half_error(const Bake& bake, std::span<const Outline> outlines);

[[nodiscard]] Budget costs_of(const Bake& bake);

}  // namespace vatbake::bake
