// Groups neighbouring pieces into chunks, which move as one.
#pragma once

#include "sim/structure/neighbours.h"

namespace vatbake::sim {

/// Compact, connected groups of two to `size` pieces. Those that `is_taken` marks are in none.
[[nodiscard]] std::vector<std::vector<uint32_t>> chunks_of(std::span<const Body> bodies,
                                                           const Neighbours& neighbours,
                                                           std::vector<bool> is_taken, size_t size,
                                                           uint64_t seed);

}  // namespace vatbake::sim
