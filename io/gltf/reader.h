// glTF, glb and VRM. These go through tinygltf, as Assimp misreads quantised meshes, refuses
// meshopt ones, and forgets interpolation modes and most material extensions.
#pragma once

#include "io/import/import.h"
#include "io/import/model_file.h"

namespace vatbake::io {

[[nodiscard]] ModelFile read_gltf(Import& import);

}  // namespace vatbake::io
