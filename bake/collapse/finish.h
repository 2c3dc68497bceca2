// The stages after the simulation: retiming and ending a collapse, changing single pieces, and
// choosing its events.
#pragma once

#include "bake/collapse/simulate.h"
#include "sim/collapse/events.h"
#include "sim/revise/revise.h"

namespace vatbake::bake {

/// The columns of the pieces are followed by those of the chips, the baked colliders and the baked
/// projectiles. Warns if it does not end well.
[[nodiscard]] sim::Outcome finish_collapse(sim::Outcome outcome, const std::vector<Body>& bodies,
                                           const sim::Chips& chips, const Scenery& scenery,
                                           const sim::CollapseSettings& collapse,
                                           const sim::EndingSettings& ending, Notes& notes);

[[nodiscard]] sim::Outcome revise_collapse(sim::Outcome outcome, const StagedBuilding& staged,
                                           const sim::Chips& chips,
                                           const sim::CollapseSettings& collapse,
                                           const sim::EndingSettings& ending,
                                           const sim::ReviseSettings& settings, uint64_t seed,
                                           Notes& notes);

[[nodiscard]] std::vector<Event> events_of(const sim::Outcome& outcome,
                                           const StagedBuilding& staged,
                                           const sim::EventSettings& settings);

}  // namespace vatbake::bake
