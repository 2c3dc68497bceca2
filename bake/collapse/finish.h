// The finish stage: retimes and ends a collapse, and says if it does not end well.
#pragma once

#include "bake/collapse/scenery.h"
#include "sim/collapse/collapse.h"
#include "sim/collapse/ending.h"

namespace vatbake::bake {

struct FinishSettings {
  sim::EndingSettings ending;
  size_t event_count = 0;
};

[[nodiscard]] Settings settings_of(FinishSettings& finish);

/// The columns of the baked colliders follow those of the pieces.
[[nodiscard]] sim::Outcome finish_collapse(sim::Outcome outcome, const std::vector<Body>& bodies,
                                           const Scenery& scenery,
                                           const sim::CollapseSettings& collapse,
                                           const FinishSettings& finish, Notes& notes);

}  // namespace vatbake::bake
