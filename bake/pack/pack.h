// `vatbake pack`: animation made elsewhere, as textures.
#pragma once

#include "bake/format/write.h"
#include "bake/pack/job.h"

namespace vatbake::bake {

[[nodiscard]] BakeReport run_pack(PackJob job, Notes& notes, const Progress& progress);

}  // namespace vatbake::bake
