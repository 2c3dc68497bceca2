// Presets: whole collapses from one word. Each is only ordinary settings, scaled to the model.
#pragma once

#include "bake/collapse/job.h"
#include "bake/job/source.h"

namespace vatbake::bake {

/// Sets all that the job's preset chooses and the job does not give, and returns those keys.
std::vector<std::string> apply_preset(CollapseJob& job, const Source& source);

}  // namespace vatbake::bake
