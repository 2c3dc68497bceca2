// A model after repair: closed shells, in blocks that are cut apart from each other.
#pragma once

#include <memory>

#include "sim/fracture/shell/shell.h"
#include "sim/scene/made_of.h"

namespace vatbake::sim {

/// One outer shell, with those of its hollows.
struct ClosedShell {
  Shell shell;
  bool was_open = false;
  uint32_t source = 0;  // one of the triangles that it was made from
  MadeOf made_of = MadeOf::stone;
};

/// Some parts as one mesh, which the tags of their shells refer to.
struct BlockSource {
  Mesh mesh;
  std::vector<std::string> part_names;
  std::vector<size_t> part_ends;  // in the mesh's triangles

  [[nodiscard]] size_t part_of(uint32_t triangle) const {
    return static_cast<size_t>(std::ranges::upper_bound(part_ends, triangle) - part_ends.begin());
  }
};

/// No piece spans two blocks.
struct RepairedBlock {
  std::shared_ptr<const BlockSource> source;
  std::vector<ClosedShell> shells;
  bool stays_whole = false;
  bool may_lie_apart = false;  // as one side of a placed cut may, and so cannot just be one piece
};

struct RepairedModel {
  std::vector<RepairedBlock> blocks;
  Box3 bounds;
};

/// One connected, closed part of one shell.
struct Fragment {
  Shell shell;
  uint32_t shell_index = 0;
};

struct CutPiece {
  std::string name;
  MadeOf made_of = MadeOf::stone;  // what most of it is
  size_t block = 0;
  std::vector<Fragment> fragments;  // of that block's shells
};

struct CutModel {
  std::vector<RepairedBlock> blocks;
  std::vector<CutPiece> pieces;
  Box3 bounds;
};

[[nodiscard]] inline Box3 box_round(std::span<const ClosedShell> shells) {
  Box3 bounds;
  for (const ClosedShell& closed : shells) bounds.extendBy(bounds_of(closed.shell.points));
  return bounds;
}

}  // namespace vatbake::sim
