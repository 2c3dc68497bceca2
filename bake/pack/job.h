// The settings of `vatbake pack`.
#pragma once

#include "bake/job.h"
#include "bake/output_settings.h"

namespace vatbake::bake {

struct PackJob : Job {
  std::optional<Mode> mode;
  std::vector<std::string> clips;
  std::vector<io::Path> clip_files;
  std::optional<bool> combines_clips;
  std::optional<std::vector<std::string>> looping_clips;
  std::optional<double> fps;
  double start = 0;           // frames
  std::optional<double> end;  // frames
  std::vector<io::Path> more_meshes;
  PackSettings pack;
  OutputSettings files;
};

[[nodiscard]] Settings pack_settings(PackJob& job);

/// Those that do not name a file to read or write, for a job that goes on to pack its result.
[[nodiscard]] Settings packing_settings(PackJob& job);

}  // namespace vatbake::bake
