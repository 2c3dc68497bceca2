// FBX, binary or ASCII. Assimp reads the polygons. Nodes, curves, deformers and materials come from
// the file's own records, as Assimp matches them by name and loses most of what moves them.
#pragma once

#include "io/import/import.h"

namespace vatbake::io {

/// The model is still in the file's own space.
[[nodiscard]] ModelFile read_fbx(Import& import);

}  // namespace vatbake::io
