// A rule that tells Make or Ninja which files a result depends on.
#pragma once

#include <vector>

#include "io/files/files.h"

namespace vatbake::bake {

/// Targets stay as they are spelled, as build tools compare them so. Inputs that do not exist are
/// left out, or the rule would fire every time. Fails on a path that either tool would misread.
[[nodiscard]] std::string depfile_text(std::span<const io::Path> targets,
                                       std::vector<io::Path> inputs);

void write_depfile(const io::Path& path, const io::Path& target, std::vector<io::Path> inputs);

/// Fails if the file cannot be written, or is there and is no depfile.
void check_depfile(const io::Path& path);

}  // namespace vatbake::bake
