// What every pattern of cracks takes and gives. Each pattern is one file, listed in pattern.cpp.
#pragma once

#include "sim/fracture/patterns/cells.h"
#include "sim/fracture/patterns/scatter.h"

namespace vatbake::sim {

struct PatternSettings {
  ScatterSettings scatter;
  std::optional<Vec3> at;          // m, where the model is hit
  std::optional<Vec2> brick_size;  // m, long and high
};

[[nodiscard]] Settings settings_of(PatternSettings& pattern);

struct PatternInput {
  std::span<const ClosedShell> shells;
  const Mesh& source;
  const PatternSettings& settings;
  size_t count = 0;  // about how many pieces to make
  uint64_t seed = 1;
};

/// Convex cells that meet face to face and fill the shells' box. The other lists go by cell.
struct Pattern {
  std::vector<Cell> cells;
  std::vector<double> densities;  // how many times smaller than usual its piece is meant to be
  std::vector<uint32_t> clumps;   // cells with the same number make one piece; empty if none do
};

[[nodiscard]] Pattern pattern_for(MadeOf kind, const PatternInput& input);

/// Mixed sizes: a few large pieces among many small ones. With no variety, they are even.
[[nodiscard]] Pattern stone_pattern(const PatternInput& input, double variety);
/// Courses in running bond that follow each wall, broken along the mortar into clumps.
[[nodiscard]] Pattern brick_pattern(const PatternInput& input);
/// Long splinters with jagged ends. It takes one straight board.
[[nodiscard]] Pattern wood_pattern(const PatternInput& input);
/// Radial and ring cracks, finer toward where it is hit. It takes the panes of one window.
[[nodiscard]] Pattern glass_pattern(const PatternInput& input);

/// Parts a frame or a forked branch into at most `most` boards, each with one grain.
[[nodiscard]] std::vector<ClosedShell> boards_of(const ClosedShell& closed, size_t most,
                                                 double speck);

}  // namespace vatbake::sim
