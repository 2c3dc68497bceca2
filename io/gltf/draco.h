// KHR_draco_mesh_compression.
#pragma once

#include "io/gltf/file.h"

namespace vatbake::io {

/// Decompresses each Draco primitive into new buffers, and gives it plain accessors for them.
void decompress_draco(nlohmann::json& json, std::vector<tinygltf::Buffer>& buffers);

}  // namespace vatbake::io
