// Reads a VAT 3.0 rigid set, from Houdini or from vatbake, as a bake.
#pragma once

#include "bake/verify/load.h"

namespace vatbake::bake::sidefx {

/// The mesh and textures lie beside the data file, or in geo/ and tex/ beside its folder.
[[nodiscard]] LoadedBake load(const io::Path& data_path);

}  // namespace vatbake::bake::sidefx
