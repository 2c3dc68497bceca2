// Only names tie the nodes of two files together, and several nodes may share one.
#pragma once

#include "sim/scene/model.h"

namespace vatbake {

/// Of the model's nodes that have the name of `named`, the one that stands for `wanted` of `other`.
/// A mesh goes with a mesh. Then the names of their parents decide, and then their order.
[[nodiscard]] size_t best_namesake(const Model& model, size_t named, const Model& other,
                                   size_t wanted);

}  // namespace vatbake
