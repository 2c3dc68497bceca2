// The main job: a model in, a baked collapse out.
#pragma once

#include "bake/collapse/job.h"
#include "bake/export/write.h"

namespace vatbake::bake {

[[nodiscard]] BakeReport run_collapse(CollapseJob job, Context& context);

}  // namespace vatbake::bake
