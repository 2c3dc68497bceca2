// Closes the hairline where one long edge meets several short ones.
#pragma once

#include "sim/fracture/shell/shell.h"

namespace vatbake::sim {

/// Splits each open edge at the ends of open edges that run back along it. Gives the splits made.
size_t split_at_t_junctions(Shell& shell, double tolerance);

}  // namespace vatbake::sim
