#include "io/import/sidecars.h"

#include <algorithm>
#include <string>

#include "io/os/paths.h"
#include "sim/core/names.h"

namespace vatbake::io {
namespace {

namespace fs = std::filesystem;

Path child_in_any_case(const Path& folder, const Path& name) {
  std::error_code ignored;
  if (fs::exists(folder / name, ignored)) return folder / name;
  std::vector<Path> alike;
  for (const FolderEntry& other : list_folder(folder)) {
    if (lower_case(other.name.string()) == lower_case(name.string())) alike.push_back(other.name);
  }
  // The first by name, because the order of a folder's listing is not fixed.
  return folder / (alike.empty() ? name : std::ranges::min(alike));
}

std::optional<Path> file_in_any_case(const Path& folder, const Path& relative, Inputs& inputs) {
  const Path path = in_any_case(folder, relative);
  inputs.note(path);
  std::error_code ignored;
  return fs::is_regular_file(path, ignored) ? std::optional(path) : std::nullopt;
}

/// `takes_bare_name` says whether a file directly in `folder` counts.
std::optional<Path> any_tail_in(const Path& folder, std::string tail, bool takes_bare_name,
                                Inputs& inputs) {
  while (true) {
    const size_t slash = tail.find('/');
    std::optional<Path> path;
    if (takes_bare_name || slash != std::string::npos)
      path = file_in_any_case(folder, tail, inputs);
    if (!path) path = file_in_any_case(folder, Path("textures") / tail, inputs);
    if (path || slash == std::string::npos) return path;
    tail.erase(0, slash + 1);
  }
}

}  // namespace

Path in_any_case(Path folder, const Path& relative) {
  for (const Path& name : relative) folder = child_in_any_case(folder, name);
  return folder;
}

std::optional<Path> Sidecars::find(std::string_view reference) const {
  if (inputs == nullptr) return std::nullopt;
  std::string tail = as_path_text(std::string(reference));
  std::ranges::replace(tail, '\\', '/');
  if (std::optional<Path> path = any_tail_in(folder, tail, true, *inputs)) return path;
  if (std::optional<Path> path = any_tail_in(folder / "..", tail, false, *inputs)) return path;
  const std::string name = tail.substr(tail.rfind('/') + 1);
  for (const char* sibling : {"texture", "tex", "maps", "images", "sourceimages", "materials"}) {
    if (std::optional<Path> path = file_in_any_case(folder / "..", Path(sibling) / name, *inputs))
      return path;
  }
  return std::nullopt;
}

Bytes Sidecars::read(std::string_view reference) const {
  const std::optional<Path> path = find(reference);
  return path && !read_start(*path, 1).empty() ? read_file(*path) : Bytes();
}

}  // namespace vatbake::io
