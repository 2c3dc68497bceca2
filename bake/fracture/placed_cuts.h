// The cuts that a job places, and the reading of their meshes.
#pragma once

#include "bake/job/job.h"
#include "sim/fracture/cut/placed.h"

namespace vatbake::bake {

struct CutSettings {
  Vec3 position{0};
  Vec3 normal{0, 1, 0};
  std::optional<io::Path> mesh;
};

[[nodiscard]] Settings settings_of(CutSettings& cut);

[[nodiscard]] std::vector<sim::PlacedCut> read_cuts(const std::vector<CutSettings>& cuts,
                                                    const ImportSettings& import,
                                                    io::Inputs& inputs, Notes& notes);

}  // namespace vatbake::bake
