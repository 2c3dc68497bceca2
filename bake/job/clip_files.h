// A model with the clips of further files.
#pragma once

#include "bake/job/source.h"
#include "sim/pose/bone_map.h"

namespace vatbake::bake {

[[nodiscard]] Setting clip_files_setting(std::vector<io::Path>& clip_files);

/// Meshes that --include and --exclude leave out are gone from it, but their nodes stay.
[[nodiscard]] io::ModelFile read_animated(const io::Path& input, const ImportSettings& import,
                                          const std::vector<io::Path>& clip_files,
                                          const sim::RetargetSettings& retarget, io::Inputs& inputs,
                                          Notes& notes);

}  // namespace vatbake::bake
