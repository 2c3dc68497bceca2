// Gives simulated cloth back as bones, weights and ordinary clips.
#pragma once

#include "sim/cloth/simulate.h"

namespace vatbake::sim {

/// The garment's model with up to `most_bones` new bones under the cloth's anchor, and the cloth
/// skinned to them. Each shot's clip gains their keys, and each take's report gains the error.
[[nodiscard]] Model with_cloth_bones(const Garment& garment, const MeshCarrier& carrier,
                                     std::span<const Shot> shots, std::span<ClothTake> takes,
                                     size_t most_bones);

}  // namespace vatbake::sim
