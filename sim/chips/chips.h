// Small debris that breaks from edges where pieces part or land. It is worked out from the pieces'
// finished motion, so it cannot change that.
#pragma once

#include "sim/chips/flight.h"
#include "sim/scene/bond.h"
#include "sim/scene/made_of.h"
#include "sim/scene/model.h"

namespace vatbake::sim {

/// The pieces that chips break from. Each list has an entry for each.
struct ChipSources {
  std::span<const Part> parts;
  std::span<const MadeOf> made_of;
  std::vector<bool> is_clear;  // so that a chip within it would show
  std::span<const Bond> bonds;
};

/// At rest each chip is hidden within the piece that it will break from.
struct Chips {
  std::vector<Body> bodies;  // each is one hull, which is its shape too
  std::vector<size_t> parents;
  Motion motion;
};

/// Gives `count` chips, or none if no piece ever parts or lands in sight.
[[nodiscard]] Chips make_chips(const ChipSources& sources, const ChipWorld& world, size_t count,
                               uint64_t seed);

}  // namespace vatbake::sim
