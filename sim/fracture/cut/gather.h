// Merges pieces, least first, until there are as many as were asked for.
#pragma once

#include "sim/fracture/cut/raw_pieces.h"

namespace vatbake::sim {

/// A piece that is worth less than this is a sliver.
inline constexpr double sliver_worth = 0.08;

struct Gathering {
  std::vector<RawPiece> pieces;
  size_t merged = 0;  // into a piece that they touch
  size_t strays = 0;  // merged across a gap, as they touch nothing
};

/// Slivers are merged even if that leaves fewer than `wanted`. A piece goes to one that it touches,
/// or if there is none, to the nearest within `reach`. One with neither stays.
[[nodiscard]] Gathering gather(std::vector<RawPiece> pieces, size_t wanted, double reach);

}  // namespace vatbake::sim
