// The stages that make chips, and that give them their looks.
#pragma once

#include "bake/collapse/scenery.h"
#include "bake/fracture/dress.h"
#include "sim/chips/chips.h"
#include "sim/collapse/collapse.h"

namespace vatbake::bake {

[[nodiscard]] sim::Chips break_off_chips(const Pieces& pieces, const std::vector<Body>& bodies,
                                         const std::vector<Bond>& bonds,
                                         const sim::Outcome& outcome, const Scenery& scenery,
                                         const sim::CollapseSettings& collapse, size_t count,
                                         uint64_t seed, Notes& notes);

/// Each looks like the nearest face of the dressed piece that it breaks from.
[[nodiscard]] std::vector<Part> dressed_chips(const sim::Chips& chips,
                                              std::span<const Part> pieces);

}  // namespace vatbake::bake
