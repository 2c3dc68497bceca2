// Closes a model and cuts it into a chosen number of closed pieces.
#pragma once

#include "sim/fracture/cut/dress.h"
#include "sim/fracture/cut/scatter.h"
#include "sim/scene/model.h"

namespace vatbake::sim {

struct FractureSettings {
  RepairSettings repair;
  ScatterSettings scatter;
  InsideLook inside;
};

/// Parts that are closed and cut together. No piece spans two blocks.
struct Block {
  std::vector<Part> parts;
  bool stays_whole = false;
};

/// Gives `count` pieces in all, or warns why not. Each is named after the part that it has most of.
[[nodiscard]] std::vector<Part> fracture(std::vector<Block> blocks, size_t count,
                                         FractureSettings settings, uint64_t seed, Notes& notes,
                                         const Progress& progress);

}  // namespace vatbake::sim
