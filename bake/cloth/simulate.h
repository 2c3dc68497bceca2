// The simulate stage of `cloth`: picks the clips, and plays the cloth through each.
#pragma once

#include "bake/cloth/job.h"
#include "sim/cloth/simulate.h"
#include "sim/sample/timeline.h"

namespace vatbake::bake {

struct SimulatedCloth {
  std::shared_ptr<const std::vector<Clip>> clips;  // that the next two point to
  sim::Timeline timeline;
  std::vector<sim::Shot> shots;
  std::vector<sim::ClothTake> takes;  // one for each shot
};

[[nodiscard]] SimulatedCloth simulate_clips(const sim::Garment& garment,
                                            const ShotSettings& settings,
                                            const sim::ClothPhysics& physics, uint64_t seed,
                                            const std::optional<double>& max_memory, Notes& notes,
                                            const Progress& progress);

}  // namespace vatbake::bake
