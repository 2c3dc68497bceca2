#include "io/files/glob.h"

#include <algorithm>

#include "io/os/paths.h"
#include "sim/core/names.h"

namespace vatbake::io {
namespace {

void search(const Path& at, std::span<const Path> parts, Matches& found) {
  std::error_code ignored;
  if (parts.empty()) {
    if (std::filesystem::is_regular_file(at, ignored)) found.files.push_back(at);
    return;
  }
  if (!has_wildcard(parts[0])) return search(at / parts[0], parts.subspan(1), found);
  if (parts[0] == "**") search(at, parts.subspan(1), found);
  const Path folder = at.empty() ? "." : at;
  if (std::filesystem::is_directory(folder, ignored)) found.folders.push_back(folder);
  for (const FolderEntry& entry : list_folder(folder)) {
    const std::string name = entry.name.string();
    if (name.starts_with('.')) continue;
    if (parts[0] == "**") {
      if (entry.is_plain_folder) search(at / name, parts, found);
    } else if (matches(lower_case(parts[0].string()), lower_case(name))) {
      search(at / name, parts.subspan(1), found);
    }
  }
}

bool fits(std::span<const Path> parts, std::span<const Path> names) {
  if (parts.empty() || names.empty()) return parts.empty() && names.empty();
  if (parts[0] == "**") return fits(parts.subspan(1), names) || fits(parts, names.subspan(1));
  return matches(lower_case(parts[0].string()), lower_case(names[0].string())) &&
         fits(parts.subspan(1), names.subspan(1));
}

}  // namespace

bool fits_pattern(const Path& pattern, const Path& path) {
  return fits(std::vector<Path>(pattern.begin(), pattern.end()),
              std::vector<Path>(path.begin(), path.end()));
}

bool has_wildcard(const Path& pattern) {
  return pattern.string().find_first_of("*?") != std::string::npos;
}

Matches glob(const Path& folder, const Path& pattern) {
  Matches found{folder};
  std::vector<Path> parts;
  for (const Path& part : pattern) {
    if (parts.empty() && !has_wildcard(part)) {
      found.root /= part;
    } else {
      parts.push_back(part);
    }
  }
  search(found.root, parts, found);
  keep_distinct(found.files);
  keep_distinct(found.folders);
  return found;
}

}  // namespace vatbake::io
