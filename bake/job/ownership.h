// Keeps a bake from replacing a file that vatbake did not write.
#pragma once

#include "io/files/files.h"

namespace vatbake::bake {

/// Fails if there is a file at `path` that is an input, or that vatbake did not write.
void check_ours(const io::Path& path, std::span<const io::Path> inputs);

}  // namespace vatbake::bake
