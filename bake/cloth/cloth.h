// `vatbake cloth`: a model in, and its cloth out as vertex textures or as bones.
#pragma once

#include "bake/cloth/job.h"
#include "bake/export/write.h"

namespace vatbake::bake {

struct ClothResult {
  std::vector<sim::ClothReport> clips;
  size_t simulated_vertices = 0;
  std::optional<BakeReport> textures;  // if the output is a folder
  size_t bones = 0;                    // these two if it is a model
  std::vector<io::Path> files;         // the model first, and the manifest last
};

[[nodiscard]] ClothResult run_cloth(ClothJob job, Context& context);

}  // namespace vatbake::bake
