// Plays a chain through a whole take, repeating a loop until it closes.
#pragma once

#include "sim/bones/stepper.h"
#include "sim/pose/node.h"

namespace vatbake::sim {

struct ChainMotion {
  std::vector<Transform> deviations;  // from the animated pose; by tick, and then by link
  SolveReport report;
};

/// `drives` are `tick` seconds apart.
[[nodiscard]] ChainMotion play_chain(Stepper stepper, const Drives& drives, double tick, bool loops,
                                     const SolverSettings& settings);

}  // namespace vatbake::sim
