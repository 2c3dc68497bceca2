// Finds bones and weights whose linear skinning plays some vertices' motion.
#pragma once

#include "sim/cloth/body/surface.h"

namespace vatbake::sim {

struct SkinFrame {
  std::span<const Vec3> places;
  std::vector<Vec3f> normals;
  std::vector<Mat4> given;  // the motion of each bone that is not fitted
};

struct SkinProblem {
  std::span<const Vec3> rest;
  std::span<const Vec3f> normals;
  std::vector<Movers> given;    // of each vertex: weights on the given bones, the strongest first
  std::vector<bool> is_pinned;  // such a vertex keeps those weights
  std::vector<SkinFrame> frames;
};

struct FittedSkin {
  std::vector<Vec3> pivots;                // of the fitted bones, at rest
  std::vector<std::vector<Mat4>> motions;  // by frame: the given bones, and then the fitted ones
  std::vector<Movers> weights;             // of each vertex, on those; four at most unless pinned
};

/// Fits at most `most_bones`. Vertices that share a place get the same weights.
[[nodiscard]] FittedSkin fit_skin(const SkinProblem& problem, size_t most_bones);

}  // namespace vatbake::sim
