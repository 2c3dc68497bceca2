// Capsules that stand in for a character's skin, so that nobody has to type colliders.
#pragma once

#include "sim/pose/rig.h"

namespace vatbake::sim {

struct SkinCapsule {
  size_t bone = 0;  // or any node, that carries it
  Vec3 from{0};     // m, in the bone's axes
  Vec3 to{0};
  double radius = 0;
};

struct SkinFit {
  int most = 4;              // capsules on a bone; more follow a flat or bent shape better
  double tolerance = 0.004;  // of the skeleton's size; a bone that fits this well gets no more
  double cover = 0.9;        // 0.5 runs through the middle of the skin, and nearly 1 holds it all
  std::vector<size_t> left_out;  // mesh nodes that are no part of the body, such as a cape
};

/// Points that are spread evenly over the skin at rest, by the bone that moves them most, and in
/// its axes. `left_out` lists mesh nodes.
[[nodiscard]] std::vector<std::vector<Vec3>> skin_samples_of(const Rig& rig,
                                                             std::span<const size_t> left_out = {});

/// In order of bone. Each point of the skin at rest belongs to the bone that moves it most, and a
/// bone with next to no skin gets nothing. The meshes may be open, and may overlap.
[[nodiscard]] std::vector<SkinCapsule> fit_capsules(const Rig& rig, const SkinFit& fit = {});

}  // namespace vatbake::sim
