// Turns a heap of triangles into shells that are each connected and wound one way.
#pragma once

#include "sim/fracture/repair/tally.h"
#include "sim/fracture/shell/shell.h"

namespace vatbake::sim {

/// Moves the mesh's vertices onto those that they are welded to. The shells may be open.
/// `separations` is empty, or has a number for each triangle: no shell has two of those.
[[nodiscard]] std::vector<Shell> stitch(Mesh& mesh, std::span<const uint8_t> separations,
                                        Tally& tally);

}  // namespace vatbake::sim
