// Simpler meshes that play from a bake's textures.
#pragma once

#include "bake/format/bake.h"

namespace vatbake::bake {

/// Each has about half the triangles of the one before. There are fewer than `count` if the mesh
/// runs out of triangles.
[[nodiscard]] std::vector<Lod> make_lods(const Bake& bake, size_t count);

}  // namespace vatbake::bake
