// A glTF file's skins and clips.
#pragma once

#include "io/gltf/file.h"

namespace vatbake::io {

/// For each of the file's nodes, its index in the model, unless it is outside the scene.
using NodeIndices = std::vector<std::optional<size_t>>;

void read_skins(const tinygltf::Model& gltf, const NodeIndices& indices, Model& model);
void read_clips(const tinygltf::Model& gltf, const NodeIndices& indices, Model& model);

}  // namespace vatbake::io
