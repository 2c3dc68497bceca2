// Convex hulls that stand in for a model's meshes, so that nobody has to type colliders. Unlike
// capsules they hold all of the skin, and fit a hat's brim or a table as well as a limb.
#pragma once

#include "sim/cloth/body/obstacles.h"

namespace vatbake::sim {

/// Each part of a mesh gets hulls on the node that moves it most. A part is halved while that
/// makes its hulls much smaller, or frees some of `outside`, which are places that are not in the
/// body. Only triangles that touch `region` count.
[[nodiscard]] std::vector<Obstacle> fit_hulls(const Model& model, std::span<const size_t> nodes,
                                              std::span<const Vec3> outside, const Box3& region);

}  // namespace vatbake::sim
