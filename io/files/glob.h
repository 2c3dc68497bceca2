// Finds files by a pattern of their paths.
#pragma once

#include <vector>

#include "io/files/files.h"

namespace vatbake::io {

struct Matches {
  Path root;                  // the pattern's folders before its first wildcard
  std::vector<Path> files;    // in order of path
  std::vector<Path> folders;  // that were searched
};

[[nodiscard]] bool has_wildcard(const Path& pattern);

/// Whether `glob` would find that path. Both are absolute.
[[nodiscard]] bool fits_pattern(const Path& pattern, const Path& path);

/// `*` and `?` match within a name, in any case, and `**` any run of folders. They pass over names
/// that start with a dot, and `**` does not follow links.
[[nodiscard]] Matches glob(const Path& folder, const Path& pattern);

}  // namespace vatbake::io
