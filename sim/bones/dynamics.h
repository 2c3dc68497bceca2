// The node that makes bones swing.
#pragma once

#include "sim/bones/bodies.h"

namespace vatbake::sim {

/// Ticks a second of any take that is simulated. It is fixed, so that the frame rate cannot matter.
inline constexpr double simulation_rate = 240;

/// Writes only turns, unless a link may slide.
ChainReport apply(const Dynamics& node, const Surroundings& surroundings, const Scope& scope);

}  // namespace vatbake::sim
