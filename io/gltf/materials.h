// Materials from and to glTF. What Material does not model is carried as JSON.
#pragma once

#include "io/gltf/file.h"

namespace vatbake::io {

[[nodiscard]] Palette read_palette(const GltfFile& file, Import& import);

/// A model that holds the materials, textures, samplers and extension lists, and nothing else.
[[nodiscard]] tinygltf::Model gltf_materials(const Palette& palette);

}  // namespace vatbake::io
