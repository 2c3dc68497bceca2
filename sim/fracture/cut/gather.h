// Merges lumps, smallest first, until there are as many pieces as were asked for.
#pragma once

#include "sim/fracture/cut/lumps.h"
#include "sim/fracture/cut/scatter.h"

namespace vatbake::sim {

struct Gathering {
  std::vector<std::vector<uint32_t>> pieces;  // the lumps of each
  size_t sound = 0;                           // how many there were when no sliver was left
  size_t strays = 0;                          // merges across a gap, of parts that touch nothing
};

/// Slivers are merged even if that leaves fewer than `wanted`. A lump goes to one that it was cut
/// from, or if there is none, to the nearest within `reach`. One with neither stays a piece.
[[nodiscard]] Gathering gather(std::span<const Lump> lumps, std::span<const Site> sites,
                               size_t wanted, double reach, double speck);

/// The shells of one piece, without the faces between its lumps.
[[nodiscard]] std::vector<Fragment> fused(std::span<const Lump> lumps,
                                          std::span<const uint32_t> members, double speck);

}  // namespace vatbake::sim
