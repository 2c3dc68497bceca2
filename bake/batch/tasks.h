// One job file to its tasks.
#pragma once

#include "bake/batch/plan.h"
#include "bake/settings/job_file.h"

namespace vatbake::bake {

/// One for each model and seed. Adds the folders that it searches for models to `folders`.
[[nodiscard]] std::vector<Task> tasks_of(const JobFile& file, std::vector<io::Path>& folders);

}  // namespace vatbake::bake
