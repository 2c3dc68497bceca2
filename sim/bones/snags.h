// Frees a chain that has been caught between colliders, where the animation alone would be clear.
#pragma once

#include "sim/bones/link.h"

namespace vatbake::sim {

/// Fades the `deviations` toward the animated pose round each time that a rod is more than
/// `snag_depth` metres inside a fitted shape, for as far as that helps. They go by tick and then by
/// link, and the ticks are `tick` seconds apart. Returns whether any was changed.
bool ease_snags(std::span<const Link> links, const Couplings& couplings, const Drives& drives,
                double tick, bool loops, double snag_depth, std::span<Transform> deviations);

}  // namespace vatbake::sim
