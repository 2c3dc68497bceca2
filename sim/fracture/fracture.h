// Closes a model, and cuts it into a chosen number of closed pieces.
#pragma once

#include "sim/fracture/patterns/scatter.h"
#include "sim/scene/model.h"

namespace vatbake::sim {

/// Parts that are closed and cut together. No piece spans two blocks.
struct Block {
  std::vector<Part> parts;
  bool stays_whole = false;
};

struct RepairedBlock {
  Mesh source;  // its parts as one mesh, which the shells' tags refer to
  std::vector<std::string> part_names;
  std::vector<size_t> part_ends;  // in the source's triangles
  std::vector<ClosedShell> shells;
  bool stays_whole = false;
};

struct RepairedModel {
  std::vector<RepairedBlock> blocks;
  Box3 bounds;
};

[[nodiscard]] RepairedModel repair_model(std::vector<Block> blocks, const RepairSettings& settings,
                                         Notes& notes, const Progress& progress);

/// Gives `count` pieces in all, or warns why not. Each is named after the part that it has most of.
/// Inside faces get that material, and UVs in metres.
[[nodiscard]] std::vector<Part> cut_model(const RepairedModel& model, size_t count,
                                          ScatterSettings scatter, uint32_t inside_material,
                                          uint64_t seed, Notes& notes, const Progress& progress);

}  // namespace vatbake::sim
