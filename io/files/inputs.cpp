#include "io/files/inputs.h"

#include <fmt/core.h>

#include <algorithm>

#include "io/os/paths.h"

namespace vatbake::io {
namespace {

/// A missing file has a stamp too, made of the values that stand for failure.
std::string stamp_of(const Path& path) {
  std::error_code ignored;
  return fmt::format("{} {}", std::filesystem::file_size(path, ignored),
                     write_time(path).time_since_epoch().count());
}

}  // namespace

Bytes Inputs::read(const Path& path) {
  note(path);
  return read_file(path);
}

void Inputs::note(const Path& path) {
  if (!stamps_.contains(path)) stamps_[path] = stamp_of(path);
}

void Inputs::include(const Inputs& more) {
  stamps_.insert(more.stamps_.begin(), more.stamps_.end());
}

std::vector<Path> Inputs::paths() const {
  std::vector<Path> paths;
  for (const auto& [path, stamp] : stamps_) paths.push_back(path);
  return paths;
}

bool Inputs::are_unchanged() const {
  return std::ranges::all_of(stamps_,
                             [](const auto& file) { return stamp_of(file.first) == file.second; });
}

std::string Inputs::fingerprint() const {
  std::string text;
  for (const auto& [path, stamp] : stamps_) text += fmt::format("{} {}\n", path.string(), stamp);
  return text;
}

}  // namespace vatbake::io
