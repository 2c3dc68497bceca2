// Assimp's materials and images, in glTF's terms.
#pragma once

#include "io/import/import.h"

struct aiScene;

namespace vatbake::io {

[[nodiscard]] Palette read_palette(const aiScene& scene, Import& import);

}  // namespace vatbake::io
