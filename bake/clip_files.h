// A model with the clips of further files.
#pragma once

#include "bake/job.h"

namespace vatbake::bake {

/// Meshes that --include and --exclude leave out are gone from it, but their nodes stay.
[[nodiscard]] io::ModelFile read_animated(const Job& job, std::span<const io::Path> clip_files,
                                          Notes& notes);

}  // namespace vatbake::bake
