// Says when a collapse does not do what was surely meant, and what to try in this job.
#pragma once

#include "sim/collapse/collapse.h"

namespace vatbake::bake {

/// Warns if nothing is freed, or nothing moves.
void check_action(const sim::Outcome& outcome, std::span<const Body> bodies,
                  const sim::CollapseSettings& collapse, Notes& notes);

/// Warns of each stage of damage in which nothing moves.
void check_stages(const sim::Outcome& outcome, std::span<const Body> bodies, Notes& notes);

/// Warns if the clip ends with debris in sight or in motion.
void check_ending(const sim::Outcome& outcome, std::span<const Body> bodies,
                  const sim::CollapseSettings& collapse, Notes& notes);

}  // namespace vatbake::bake
