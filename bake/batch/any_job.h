// A job of whichever kind its file says.
#pragma once

#include <variant>

#include "bake/bones/job.h"
#include "bake/cloth/job.h"
#include "bake/collapse/job.h"
#include "bake/fracture/fracture.h"
#include "bake/job/job_file.h"

namespace vatbake::bake {

using AnyJob = std::variant<CollapseJob, FractureJob, PackJob, BonesJob, ClothJob>;

/// In the order of AnyJob's alternatives.
[[nodiscard]] std::vector<std::string> job_kinds();

/// Makes `job` a new one of the file's kind, and gives its settings. It does not apply the file.
[[nodiscard]] Settings choose_kind(const JobFile& file, AnyJob& job);

[[nodiscard]] Job& common_part(AnyJob& job);

}  // namespace vatbake::bake
