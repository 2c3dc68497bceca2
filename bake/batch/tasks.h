// Expands one job file into its tasks.
#pragma once

#include <map>

#include "bake/batch/plan.h"
#include "bake/job/job_file.h"
#include "sim/core/error.h"

namespace vatbake::bake {

/// The models that a batch will write, each with the one that it is made from.
using Planned = std::map<io::Path, io::Path>;

struct Expanded {
  std::vector<Task> tasks;        // one for each model and seed, or one with a problem
  std::vector<io::Path> folders;  // that were searched for models
  bool has_sound_keys = false;
  bool is_pattern = false;
};

[[nodiscard]] Expanded tasks_of(const JobFile& file, const Planned& planned);

[[nodiscard]] Task broken_task(const io::Path& job_file, const Error& error);

}  // namespace vatbake::bake
