// Changes a few pieces of a finished collapse, and leaves every other piece's motion as it is.
//
// The pieces are done one at a time, the lowest first. Each is simulated
// among all the others, which nothing can move, and so it can be trapped between two of them. It
// therefore gets several tries, and the one that does best is kept.
#pragma once

#include "sim/chips/chips.h"
#include "sim/collapse/collapse.h"
#include "sim/collapse/ending.h"
#include "sim/revise/edits.h"

namespace vatbake::sim {

/// All that the take was made with.
struct Revising {
  const Building& building;
  const Chips& chips;  // their columns follow the pieces'
  const CollapseSettings& collapse;
  const EndingSettings& ending;
  uint64_t seed = 1;
};

[[nodiscard]] Outcome revise(Outcome take, const Revising& revising, const ReviseSettings& settings,
                             Notes& notes);

}  // namespace vatbake::sim
