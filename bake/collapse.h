// The main job: a model in, a baked collapse out.
#pragma once

#include "bake/collapse_job.h"

namespace vatbake::bake {

[[nodiscard]] BakeReport run_collapse(CollapseJob job, Notes& notes, const Progress& progress);

}  // namespace vatbake::bake
