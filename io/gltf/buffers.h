// The bytes that a glTF file refers to. tinygltf misreads some URIs and refuses padded files.
#pragma once

#include "io/gltf/file.h"

namespace vatbake::io {

inline constexpr const char* meshopt_extension = "EXT_meshopt_compression";

/// From a data URI, or from the file that it names. None if that is missing.
[[nodiscard]] Bytes bytes_at(const std::string& uri, const Sidecars& sidecars);

/// A URI as a person would write the file's name.
[[nodiscard]] std::string file_name_in(std::string_view uri);

/// Each buffer of the file. `binary` is a glb's own.
[[nodiscard]] std::vector<tinygltf::Buffer> load_buffers(const nlohmann::json& json,
                                                         std::string_view binary,
                                                         const Sidecars& sidecars);

/// The bytes of an entry of "bufferViews".
[[nodiscard]] std::string_view bytes_of_view(const nlohmann::json& view,
                                             std::span<const tinygltf::Buffer> buffers);

/// Decompresses each meshopt view into a new buffer, and points the view there.
void decompress_meshopt(nlohmann::json& json, std::vector<tinygltf::Buffer>& buffers);

}  // namespace vatbake::io
