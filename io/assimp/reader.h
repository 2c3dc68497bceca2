// The formats that Assimp reads.
#pragma once

#include "io/import/import.h"
#include "io/import/model_file.h"

namespace vatbake::io {

/// The model is still in the file's own space.
[[nodiscard]] ModelFile read_with_assimp(Import& import);

/// The one mesh of each node under the root, unchecked, with a vertex for each corner of each
/// polygon in the file's order. `format` is an extension with no dot.
[[nodiscard]] std::vector<Mesh> read_bare_meshes(std::string_view bytes, const std::string& format,
                                                 Import& import);

}  // namespace vatbake::io
