// The node that makes bones swing.
#pragma once

#include "sim/bones/bodies.h"

namespace vatbake::sim {

/// Ticks a second of any take that is simulated. It is fixed, so that the frame rate cannot matter.
inline constexpr double simulation_rate = 240;

/// Writes only turns, unless a link may slide.
NodeReport apply(const Dynamics& node, const Surroundings& surroundings, const Scope& scope);

/// The boxes and limits of its bodies.
[[nodiscard]] std::vector<Guide> guides_of(const Dynamics& node, const Surroundings& surroundings,
                                           const Scope& scope);

}  // namespace vatbake::sim
