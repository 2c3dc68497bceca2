// MTL files. Assimp crashes on some sound ones, and loses their tiling and their physical maps.
#pragma once

#include "io/import/surface.h"

namespace vatbake::io::obj {

/// The materials of the files that an "mtllib" line names. Warns of one that is missing.
[[nodiscard]] std::vector<Surface> read_libraries(std::string_view names, Import& import);

}  // namespace vatbake::io::obj
