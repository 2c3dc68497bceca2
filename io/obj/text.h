// Checks and rewrites an OBJ file where Assimp would silently misread it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sim/core/notes.h"

namespace vatbake::io {

struct TidyObj {
  /// Each is a whole OBJ file, of some of the objects. In them, a material's name is its index in
  /// `materials`.
  std::vector<std::string> sections;
  std::vector<std::string> materials;  // in order of first use
  std::vector<std::string> libraries;  // each "mtllib" line, which the sections lack
  std::string topology;                // each face's vertex indices
};

/// Fails on a file that is cut short or has a malformed vertex. In the result, each object has a
/// name of its own, because Assimp mixes up the faces of objects that share one. A file with
/// several objects loses its groups, which Assimp would turn into objects too.
///
/// There is only one section unless each object has vertices of its own.
[[nodiscard]] TidyObj tidy_obj(std::string_view bytes, size_t most_sections, Notes& notes);

}  // namespace vatbake::io
