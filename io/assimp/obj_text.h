// Checks and rewrites an OBJ file where Assimp would silently misread it.
#pragma once

#include <string>
#include <string_view>

#include "sim/core/notes.h"

namespace vatbake::io {

/// Fails on a file that is cut short or has a malformed vertex. In the result, each object has a
/// name of its own, because Assimp mixes up the faces of objects that share one. A file with
/// several objects loses its groups, which Assimp would turn into objects too.
[[nodiscard]] std::string tidy_obj(std::string_view text, Notes& notes);

}  // namespace vatbake::io
