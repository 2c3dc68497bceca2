// A bake as the files of vatbake's own format, with its kits.
#pragma once

#include "bake/export/destination.h"

namespace vatbake::bake {

/// Those that every such bake has, by role.
[[nodiscard]] std::map<std::string, std::string> file_names(const Destination& destination,
                                                            Precision precision);

/// The manifest is the last.
[[nodiscard]] std::vector<io::OutputFile> native_files(const Bake& bake,
                                                       const nlohmann::ordered_json& settings,
                                                       const Destination& destination);

/// Of a bake's files, in either format, without the kits.
[[nodiscard]] double file_bytes(std::span<const io::OutputFile> files,
                                const Destination& destination);

}  // namespace vatbake::bake
