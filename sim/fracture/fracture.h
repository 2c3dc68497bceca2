// The repair stage: parts as an artist left them to closed shells that know what they are made of.
#pragma once

#include "sim/fracture/made_of/rules.h"
#include "sim/fracture/repair/repair.h"
#include "sim/scene/model.h"

namespace vatbake::sim {

/// Parts that are closed and cut together. No piece spans two blocks.
struct Block {
  std::vector<Part> parts;
  bool stays_whole = false;
};

/// What is made of "whole" gets a block for each part.
[[nodiscard]] RepairedModel repair_model(std::vector<Block> blocks, const Palette& palette,
                                         const MadeOfSettings& made_of,
                                         const RepairSettings& settings, Notes& notes,
                                         const Progress& progress);

}  // namespace vatbake::sim
