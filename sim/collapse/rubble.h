// Turns the heap that a collapse leaves into what a game keeps: the faces that can be seen, and a
// few hulls to walk round.
#pragma once

#include "sim/geometry/slabs.h"
#include "sim/scene/material.h"
#include "sim/scene/mesh.h"

namespace vatbake::sim {

/// The triangles that can be seen from the open air, or from any hollow that is `room` metres
/// across, which a camera could be in.
[[nodiscard]] std::vector<Triangle> exposed_triangles(const Mesh& heap, const Palette& palette,
                                                      double ground_level, double room);

/// At most `most` hulls that together hold the bulk of the pieces. Scattered ones are left out, as
/// a hull round them would be an unseen wall.
[[nodiscard]] std::vector<Polytope> heap_hulls(std::span<const Slabs> pieces, double ground_level,
                                               size_t most);

}  // namespace vatbake::sim
