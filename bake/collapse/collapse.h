// The main job: a model in, a baked collapse out.
#pragma once

#include "bake/collapse/job.h"
#include "bake/export/write.h"

namespace vatbake::bake {

/// A job file with every setting explained, in which those of the job and of its preset are set.
[[nodiscard]] std::string preset_job_file(CollapseJob job, Context& context);

[[nodiscard]] BakeReport run_collapse(CollapseJob job, Context& context);

}  // namespace vatbake::bake
