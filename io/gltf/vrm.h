// Reads VRM 0.x's secondaryAnimation, and VRMC_springBone with its extended colliders.
#pragma once

#include "io/gltf/animation.h"
#include "io/import/springs.h"

namespace vatbake::io {

[[nodiscard]] Springs read_springs(const nlohmann::json& gltf, const NodeIndices& indices,
                                   const Model& model);

/// VRMC_node_constraint, sorted.
[[nodiscard]] std::vector<Constraint> read_constraints(const nlohmann::json& gltf,
                                                       const NodeIndices& indices,
                                                       const Model& model);

}  // namespace vatbake::io
