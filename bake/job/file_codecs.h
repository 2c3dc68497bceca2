// The kinds of value that name files.
#pragma once

#include "io/files/files.h"
#include "sim/settings/codecs.h"

namespace vatbake::codec {

/// Relative to the job file that gives it.
[[nodiscard]] Codec<io::Path> path();

/// With no folder, and safe on every system.
[[nodiscard]] Codec<std::string> file_name();

}  // namespace vatbake::codec
