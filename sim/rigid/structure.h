// Which pieces touch, what that holds up, and how they clump.
#pragma once

#include "sim/scene/body.h"

namespace vatbake::sim {

using Neighbours = std::vector<std::vector<uint32_t>>;

/// Bodies whose hulls no face's plane holds more than `gap` apart.
[[nodiscard]] Neighbours neighbours_of(std::span<const Body> bodies, double gap);

/// For each piece, whether it is held and has a path through held pieces to a held anchor.
[[nodiscard]] std::vector<bool> supported(const Neighbours& neighbours,
                                          const std::vector<bool>& is_anchor,
                                          const std::vector<bool>& is_held);

/// Compact, connected groups of two to `size` pieces. Those that `is_loose` marks are in none.
[[nodiscard]] std::vector<std::vector<uint32_t>> chunks_of(std::span<const Body> bodies,
                                                           const Neighbours& neighbours,
                                                           std::vector<bool> is_loose, size_t size,
                                                           uint64_t seed);

/// The members as one body, of their mean density.
[[nodiscard]] Body joined_body(std::span<const Body> bodies, std::span<const uint32_t> members);

}  // namespace vatbake::sim
