// Which pieces touch, and what that holds up.
#pragma once

#include <span>
#include <vector>

#include "sim/scene/body.h"

namespace vatbake::sim {

using Neighbours = std::vector<std::vector<uint32_t>>;  // for each piece, those that it touches

/// Two bodies touch if no face of their hulls holds them more than `gap` metres apart.
[[nodiscard]] Neighbours neighbours_of(std::span<const Body> bodies, double gap);

/// For each piece, whether it is held and has a path through held pieces to a held anchor.
[[nodiscard]] std::vector<bool> supported(const Neighbours& neighbours,
                                          const std::vector<bool>& is_anchor,
                                          const std::vector<bool>& is_held);

}  // namespace vatbake::sim
