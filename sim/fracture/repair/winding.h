// Makes neighbouring facets agree on which side is outside.
#pragma once

#include "sim/fracture/shell/shell.h"

namespace vatbake::sim {

/// Turns over the lesser part of each surface whose facets disagree, and gives how many. Twins are
/// kept up to date, and those that still run the same way are parted.
size_t wind_alike(Shell& shell, Twins& twins);

}  // namespace vatbake::sim
