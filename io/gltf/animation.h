// A glTF file's skins and clips.
#pragma once

#include "io/gltf/file.h"

namespace vatbake::io {

/// For each of the file's nodes, its index in the model, unless it is outside the scene.
using NodeIndices = std::vector<std::optional<size_t>>;

void read_skins(const tinygltf::Model& gltf, const NodeIndices& indices, Model& model);
void read_clips(const GltfFile& file, const NodeIndices& indices, Import& import, Model& model);

/// Nothing for a channel that animates anything but a node of the scene.
[[nodiscard]] std::optional<Track> track_of(const tinygltf::Model& gltf,
                                            const nlohmann::json& animation,
                                            const nlohmann::json& channel,
                                            const NodeIndices& indices);

// glTF's names for each Property and each Interpolation.
inline constexpr std::array<std::string_view, 4> path_names{"translation", "rotation", "scale",
                                                            "weights"};
inline constexpr std::array<std::string_view, 3> interpolation_names{"LINEAR", "STEP",
                                                                     "CUBICSPLINE"};

}  // namespace vatbake::io
