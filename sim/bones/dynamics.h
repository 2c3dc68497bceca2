// The node that makes bones swing.
#pragma once

#include "sim/bones/groups.h"

namespace vatbake::sim {

/// Ticks a second of any take that is simulated. It is fixed, so that the frame rate cannot matter.
inline constexpr double simulation_rate = 240;

/// Writes only turns, unless a link may slide.
NodeReport apply(const Dynamics& node, const Surroundings& surroundings, const Scope& scope);

/// How deep the node's bones are in its colliders, at those times of the take as it is now. This
/// asks nothing of the solver, so it also sees what loop blends and later nodes have done. Times at
/// which the node is faded do not count. `incoming` is the take before any swinging.
[[nodiscard]] SolveReport penetration_of(const Dynamics& node, const Surroundings& surroundings,
                                         const Scope& scope, const Take& incoming,
                                         std::span<const double> times);

/// The boxes and limits of its bodies.
[[nodiscard]] std::vector<Guide> guides_of(const Dynamics& node, const Surroundings& surroundings,
                                           const Scope& scope);

}  // namespace vatbake::sim
