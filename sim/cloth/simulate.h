// Simulates a garment through one clip.
#pragma once

#include "sim/cloth/puppet.h"
#include "sim/cloth/report.h"

namespace vatbake::sim {

struct ClothTake {
  std::vector<std::vector<Vec3>> frames;  // the places of the visible vertices
  Vec3 travel{0};                         // m, by which a loop's end is beyond its first frame
  ClothReport report;
};

/// `carrier` carries the garment's visible mesh on its sheet. `on_frame` hears the share that is
/// done.
[[nodiscard]] ClothTake simulate_cloth(const Garment& garment, const MeshCarrier& carrier,
                                       const ClothPhysics& physics, const Shot& shot, uint64_t seed,
                                       const std::function<void(double)>& on_frame);

}  // namespace vatbake::sim
