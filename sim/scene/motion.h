// A transform for each piece in each frame: what simulations make, and the packer takes.
#pragma once

#include <string>
#include <vector>

#include "sim/geometry/math.h"

namespace vatbake {

/// How a piece has moved from rest. It scales and turns about its pivot.
struct Placement {
  Vec3f offset{0};
  float scale = 1;
  Imath::Quatf rotation;

  bool operator==(const Placement&) const = default;
};

[[nodiscard]] inline Vec3 place(const Vec3& point, const Vec3& pivot, const Placement& placement) {
  return pivot + Vec3(placement.offset) +
         rotate(placement.rotation, point - pivot) * placement.scale;
}

/// The frames of one clip among several.
struct ClipRange {
  std::string name;
  size_t first = 0;
  size_t frames = 0;
  bool loops = false;      // then its last frame leads on to its first, which is not stored again
  Vec3 travel{0};          // m over the ground, from its start to its end or in one cycle
  std::vector<Vec3> path;  // that travel in each frame and at a loop's end, if it was extracted
};

struct Motion {
  double fps = 30;
  size_t frames = 0;
  std::vector<Vec3> pivots;           // at rest, one for each piece
  std::vector<Placement> placements;  // by frame, and then by piece
  /// Empty unless some scale is uneven. Then each placement has a symmetric matrix, applied first.
  std::vector<Imath::M33f> stretches;
  std::vector<ClipRange> clips;  // none for a collapse of one stage

  [[nodiscard]] Placement& at(size_t piece, size_t frame) {
    return placements[frame * pivots.size() + piece];
  }
  [[nodiscard]] const Placement& at(size_t piece, size_t frame) const {
    return placements[frame * pivots.size() + piece];
  }
};

/// Adds the columns of `more` after those of `motion`. If it is shorter, they hold their end.
void add_columns(Motion& motion, const Motion& more);

/// As a shader mixes two frames.
[[nodiscard]] inline Placement mixed(const Placement& a, const Placement& b, double share) {
  if (a == b || share == 0) return a;
  return {mix<Vec3>(a.offset, b.offset, share),
          static_cast<float>(mix<double>(a.scale, b.scale, share)),
          nlerp(a.rotation, b.rotation, share)};
}

/// Between frames. Past the end, the last frame holds.
[[nodiscard]] inline Placement placement_at(const Motion& motion, size_t piece, double frame) {
  const size_t whole = std::min(static_cast<size_t>(frame), motion.frames - 1);
  return mixed(motion.at(piece, whole), motion.at(piece, std::min(whole + 1, motion.frames - 1)),
               frame - static_cast<double>(whole));
}

}  // namespace vatbake
