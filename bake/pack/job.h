// The settings of `vatbake pack`.
#pragma once

#include "bake/export/output_settings.h"
#include "bake/job/job.h"
#include "sim/pose/bone_map.h"
#include "sim/pose/root_motion.h"

namespace vatbake::bake {

/// Which clips are sampled, and how.
struct SampleSettings {
  std::optional<Mode> mode;
  std::vector<std::string> clips;
  std::optional<bool> combines_clips;
  std::optional<std::vector<std::string>> looping_clips;
  std::optional<double> fps;
  double start = 0;           // frames
  std::optional<double> end;  // frames
  std::optional<sim::RootMotion> root_motion;
};

struct PackJob : Job {
  std::vector<io::Path> clip_files;
  sim::RetargetSettings retarget;
  std::vector<io::Path> more_meshes;
  SampleSettings sample;
  PackSettings pack;
  OutputSettings files;
};

[[nodiscard]] Settings settings_of(SampleSettings& sample);
[[nodiscard]] Settings settings_of(PackJob& job);

/// The settings that name no file to read or write, for a job that also packs its result.
[[nodiscard]] Settings packing_settings(PackJob& job);

}  // namespace vatbake::bake
