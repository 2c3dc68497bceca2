// Pieces as a pattern leaves them, before they are merged down to the number that was asked for.
#pragma once

#include <map>

#include "sim/core/disjoint_sets.h"
#include "sim/fracture/patterns/pattern.h"

namespace vatbake::sim {

struct RawPiece {
  std::vector<Fragment> fragments;
  double worth = 0;  // 1 for a usual piece of its pattern; the least is merged first
  std::map<uint32_t, double> neighbours;  // m² of contact, by piece
};

/// Sorts each cell's fragments into pieces, and joins those of one clump. Fragments within `gap` of
/// each other touch, and fall as one. One that has nothing of the model's own surface and lies
/// buried in another is left out, unless its shell came closed and so must keep its volume.
[[nodiscard]] std::vector<RawPiece> raw_pieces(std::vector<std::vector<Fragment>> by_cell,
                                               const Pattern& pattern, double gap, double speck);

/// One piece for each set.
[[nodiscard]] std::vector<RawPiece> joined(std::vector<RawPiece> pieces, DisjointSets& sets);

/// One fragment for each shell, without the faces between those that came from it.
[[nodiscard]] std::vector<Fragment> fused(std::vector<Fragment> fragments, double speck);

}  // namespace vatbake::sim
