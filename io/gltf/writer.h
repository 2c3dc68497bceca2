// A Model as binary glTF. Assimp's writer is no use here: it fuses vertices that differ only in a
// later UV set, and drops tangents.
#pragma once

#include "io/files/files.h"
#include "sim/scene/model.h"

namespace vatbake::io {

/// One primitive for each material of each mesh. Unused materials and images are left out.
[[nodiscard]] Bytes encode_glb(const Model& model);

/// As for a model of that one mesh, with no copy made of it.
[[nodiscard]] Bytes encode_glb(const std::string& name, const Mesh& mesh, const Palette& palette);

}  // namespace vatbake::io
