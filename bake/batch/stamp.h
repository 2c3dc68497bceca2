// A hidden file beside each result, with the hashes of all that went in and came out. Its paths are
// relative, so it stays true when a checkout moves or a CI cache restores it.
#pragma once

#include "bake/batch/plan.h"

namespace vatbake::bake {

struct Footprint {
  std::vector<io::Path> inputs;  // with those that were looked for in vain
  std::vector<io::Path> outputs;
};

/// Why the task must run, or nothing if its result is current. Fills in its last footprint.
[[nodiscard]] std::string reason_to_bake(const Task& task, Footprint& footprint);

void write_stamp(const Task& task, const Footprint& footprint);
void remove_stamp(const Task& task);

}  // namespace vatbake::bake
