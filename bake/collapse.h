// The main job: a model in, a baked collapse out.
#pragma once

#include "bake/collapse_job.h"

namespace vatbake::bake {

struct BakeReport {
  Manifest manifest;
  size_t source_triangles = 0;
  size_t triangles = 0;
  size_t vertices = 0;
  std::vector<io::Path> files;  // the manifest last
};

[[nodiscard]] BakeReport run_collapse(CollapseJob job, Notes& notes, const Progress& progress);

}  // namespace vatbake::bake
