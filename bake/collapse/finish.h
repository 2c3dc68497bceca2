// The finish stage: retimes and ends a collapse, and says if it does not end well.
#pragma once

#include "bake/collapse/scenery.h"
#include "sim/chips/chips.h"
#include "sim/collapse/collapse.h"
#include "sim/collapse/ending.h"

namespace vatbake::bake {

struct FinishSettings {
  sim::EndingSettings ending;
  size_t event_count = 0;
};

[[nodiscard]] Settings settings_of(FinishSettings& finish);

/// The columns of the pieces are followed by those of the chips, the baked colliders and the baked
/// projectiles.
[[nodiscard]] sim::Outcome finish_collapse(sim::Outcome outcome, const std::vector<Body>& bodies,
                                           const sim::Chips& chips, const Scenery& scenery,
                                           const sim::CollapseSettings& collapse,
                                           const FinishSettings& finish, Notes& notes);

}  // namespace vatbake::bake
