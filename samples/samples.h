// The samples' models. Each has a folder here, with its generator and its job file.
#pragma once

#include "sim/scene/model.h"

namespace vatbake::samples {

/// A two-arch bridge that is already in pieces: one node a brick.
[[nodiscard]] Model bridge();

/// A skinned character with things that should swing, and the clips idle, run and attack.
[[nodiscard]] Model warrior();

/// An uncut game mesh of overlapping, open parts.
[[nodiscard]] Model watchtower();

}  // namespace vatbake::samples
