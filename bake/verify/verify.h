// Checks a bake from its files alone.
#pragma once

#include "bake/verify/verdict.h"

namespace vatbake::bake {

/// Fails only if the manifest itself cannot be read.
[[nodiscard]] Verdict verify(const io::Path& manifest_path);

}  // namespace vatbake::bake
