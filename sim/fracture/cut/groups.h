// Shares a block's pieces out among its shells, by what they are made of.
#pragma once

#include "sim/fracture/shell/block.h"

namespace vatbake::sim {

/// Shells that one pattern cuts together.
struct ShellGroup {
  MadeOf pattern = MadeOf::stone;
  std::vector<ClosedShell> shells;
  size_t share = 0;  // of the pieces; 0 for a shell that rides whole on a piece that it touches
  bool can_be_cut = true;
};

/// All stone is one group, and so are all brick and all foliage. Each board, pane and metal part is
/// one of its own if it is large enough for a piece, and otherwise breaks with the walls or rides
/// on a neighbour. The shares add up to `count`, unless nothing may be cut. Metal is cut only with
/// `may_tear_metal`, and only if nothing else can make up the number.
[[nodiscard]] std::vector<ShellGroup> groups_of(std::vector<ClosedShell> shells, size_t count,
                                                bool may_tear_metal, double speck);

}  // namespace vatbake::sim
