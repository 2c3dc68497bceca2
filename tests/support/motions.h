// Bakes made without a simulation.
#pragma once

#include "bake/format/pack.h"
#include "tests/support/scenes.h"

namespace vatbake::test {

/// Piece i rests until frame i, and then drifts and turns through several whole turns. Every
/// quaternion has w ≥ 0, so their signs jump as a physics engine's do.
[[nodiscard]] inline Motion tumbling(const std::vector<Part>& pieces, size_t frames) {
  Motion motion{30, frames};
  for (const Part& piece : pieces)
    motion.pivots.push_back(bounds_of(piece.mesh.positions).center());
  for (size_t frame = 0; frame < frames; ++frame) {
    for (size_t i = 0; i < pieces.size(); ++i) {
      const double age = frame > i ? static_cast<double>(frame - i) : 0;
      const Quat turn = axis_angle({1, static_cast<double>(i), 2}, 0.7 * age);
      motion.placements.push_back(
          {Vec3f(Vec3(0.1, -0.2, 0.05) * age), 1, turn.r < 0 ? -turn : turn});
    }
  }
  return motion;
}

[[nodiscard]] inline bake::Bake packed(const std::vector<Part>& pieces, const Motion& motion,
                                       const bake::PackSettings& settings = {}) {
  return bake::pack(pieces, plain_palette(), motion, {}, settings);
}

}  // namespace vatbake::test
