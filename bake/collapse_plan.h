// Turns a job's wishes into one definite simulation, and judges how it came out.
#pragma once

#include "bake/collapse_job.h"

namespace vatbake::bake {

struct CollapsePlan {
  sim::Collapse collapse;
  Stage stage;
};

[[nodiscard]] CollapsePlan plan_collapse(const CollapseJob& job, std::span<const Part> pieces,
                                         const Palette& palette, Notes& notes);

/// Warns, with settings to try, if the clip ends with debris in sight or in motion.
void check_ending(const CollapseJob& job, const CollapsePlan& plan, const sim::Outcome& outcome,
                  Notes& notes);

}  // namespace vatbake::bake
