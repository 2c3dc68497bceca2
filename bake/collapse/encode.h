// The encode stage: dressed pieces and their motion to a bake, with its events and its rubble.
#pragma once

#include "bake/collapse/scenery.h"
#include "bake/format/pack.h"
#include "sim/chips/chips.h"
#include "sim/collapse/collapse.h"

namespace vatbake::bake {

struct RubbleSettings {
  bool is_on = false;
  size_t hulls = 12;
};

[[nodiscard]] Settings settings_of(RubbleSettings& rubble);

[[nodiscard]] Bake encode_collapse(Dressed pieces, const sim::Outcome& outcome,
                                   std::vector<Event> events, const sim::Chips& chips,
                                   const Scenery& scenery,
                                   const std::vector<sim::Projectile>& projectiles,
                                   const PackSettings& settings);

[[nodiscard]] Bake with_rubble(Bake bake, const RubbleSettings& settings, Notes& notes);

}  // namespace vatbake::bake
