// The settings of `vatbake cloth`.
#pragma once

#include "bake/pack/job.h"
#include "sim/cloth/settings.h"

namespace vatbake::bake {

/// Which clips the cloth is simulated in.
struct ShotSettings {
  std::vector<std::string> clips;
  std::optional<double> fps;
  size_t frames = 120;
  bool loop = false;
  std::optional<std::vector<std::string>> looping_clips;
};

struct ClothJob : Job {
  std::vector<io::Path> clip_files;
  sim::RetargetSettings retarget;
  sim::GarmentSettings garment;
  sim::ClothPhysics physics;
  ShotSettings shots;
  size_t bones = 16;
  PackSettings pack;
  OutputSettings files;
};

[[nodiscard]] Settings settings_of(ShotSettings& shots);
[[nodiscard]] Settings settings_of(ClothJob& job);

/// The keys of each kind of table that a job can hold, as Markdown.
[[nodiscard]] std::string cloth_reference();

}  // namespace vatbake::bake
