// Merges cell pieces, smallest first, until there are as many pieces as were asked for.
#pragma once

#include "sim/fracture/cut/cell_pieces.h"
#include "sim/fracture/patterns/scatter.h"

namespace vatbake::sim {

struct Gathering {
  std::vector<std::vector<uint32_t>> pieces;  // the cell pieces of each
  size_t sound = 0;                           // how many there were when no sliver was left
  size_t strays = 0;                          // merges across a gap, of parts that touch nothing
};

/// Slivers are merged even if that leaves fewer than `wanted`. A cell piece goes to one that it was
/// cut from, or if there is none, to the nearest within `reach`. One with neither stays a piece.
[[nodiscard]] Gathering gather(std::span<const CellPiece> cell_pieces, std::span<const Site> sites,
                               size_t wanted, double reach, double speck);

/// The shells of one piece, without the faces between its cell pieces.
[[nodiscard]] std::vector<Fragment> fused(std::span<const CellPiece> cell_pieces,
                                          std::span<const uint32_t> members, double speck);

}  // namespace vatbake::sim
