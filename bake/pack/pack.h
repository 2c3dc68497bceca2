// `vatbake pack`: animation made elsewhere, as textures.
#pragma once

#include "bake/export/write.h"
#include "bake/pack/job.h"

namespace vatbake::bake {

[[nodiscard]] BakeReport run_pack(PackJob job, Context& context);

/// The same as a step of `bones`, for a model in memory. The job's input only gives it its name.
[[nodiscard]] BakeReport pack_model(PackJob job, Staged<io::ModelFile> file, Context& context);

}  // namespace vatbake::bake
