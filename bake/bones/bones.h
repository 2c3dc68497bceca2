// `vatbake bones`: a character in, the same character out with its clips baked.
#pragma once

#include "bake/bones/job.h"
#include "bake/format/skeletal.h"

namespace vatbake::bake {

struct BonesReport {
  std::vector<ClipRecord> clips;
  std::vector<io::Path> files;  // the model first, and the manifest last
  std::vector<io::Path> texture_files;
};

[[nodiscard]] BonesReport run_bones(BonesJob job, Context& context);

}  // namespace vatbake::bake
