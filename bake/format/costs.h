// What a bake costs the game, in memory and in accuracy.
#pragma once

#include "bake/format/bake.h"

namespace vatbake::bake {

/// The furthest that a vertex moves, in metres, if an engine rounds the textures to half floats.
[[nodiscard]] double half_error(const Bake& bake, std::span<const Outline> outlines);

/// The furthest that a vertex of `bake` moves, in metres, if it is played from the other's
/// textures.
[[nodiscard]] double farthest_apart(const Bake& bake, const Bake& other);

/// On the GPU.
[[nodiscard]] double texture_bytes(const Bake& bake);

/// All but `file_bytes`, which only its files can tell.
[[nodiscard]] Budget costs_of(const Bake& bake);

}  // namespace vatbake::bake
