// A hidden file beside each result, with the hashes of all that went in and came out. Its paths are
// relative, so it stays true when a checkout moves or a CI cache restores it.
#pragma once

#include "bake/batch/plan.h"

namespace vatbake::bake {

struct TaskFiles {
  std::vector<io::Path> inputs;  // including those that were looked for and not found
  std::vector<io::Path> outputs;
};

/// Why the task must run, or nothing if its result is current. Fills in the files of its last run.
[[nodiscard]] std::string reason_to_bake(const Task& task, TaskFiles& files);

void write_stamp(const Task& task, const TaskFiles& files);
void remove_stamp(const Task& task);

}  // namespace vatbake::bake
