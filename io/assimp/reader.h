// FBX, OBJ and the other formats that Assimp reads.
#pragma once

#include "io/import/import.h"
#include "io/import/model_file.h"

namespace vatbake::io {

/// The model is still in the file's own space.
[[nodiscard]] ModelFile read_with_assimp(Import& import);

}  // namespace vatbake::io
