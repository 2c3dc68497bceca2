#include "bake/collapse/finish.h"

#include "bake/collapse/advice.h"
#include "sim/collapse/events.h"
#include "sim/settings/codecs.h"

namespace vatbake::bake {

Settings settings_of(FinishSettings& finish) {
  const Settings own{
      {"events.count", "--events", finish.event_count, codec::whole<size_t>(0, 10'000),
       "Lists up to this many releases and impacts, for the game's dust and sound."}};
  return joined({settings_of(finish.ending), own});
}

sim::Outcome finish_collapse(sim::Outcome outcome, const std::vector<Body>& bodies,
                             const sim::Chips& chips, const Scenery& scenery,
                             const sim::CollapseSettings& collapse, const FinishSettings& finish,
                             Notes& notes) {
  check_action(outcome, bodies, collapse, notes);
  add_columns(outcome.motion, chips.motion);
  for (size_t i = 0; i < scenery.baked_colliders.size(); ++i)
    add_columns(outcome.motion, scenery.colliders[i].motion);
  add_columns(outcome.motion, outcome.thrown);
  outcome.releases.resize(bodies.size() + chips.bodies.size(), 0.0);
  // One that is yet to be thrown is not at rest in the first frame, which only a named clip allows.
  const bool hides_at_first =
      std::ranges::count(std::span(outcome.thrown.placements).first(outcome.thrown.pivots.size()),
                         0, &Placement::scale) > 0;
  if (finish.ending.fits) fit(finish.ending, collapse.frames, outcome, notes);
  if (finish.ending.debris == sim::Debris::settle) {
    settle(bodies, chips.bodies, finish.ending, collapse.frames, outcome, notes);
  } else {
    clear_debris(bodies, 0, finish.ending, outcome);
    clear_debris(chips.bodies, bodies.size(), finish.ending, outcome);
  }
  check_ending(outcome, bodies, collapse, notes);
  if (finish.ending.trims) trim(bodies, outcome);
  if (hides_at_first) outcome.motion.clips = {{"collapse", 0, outcome.motion.frames}};
  outcome.events =
      sim::thinned(std::move(outcome.events), finish.event_count, longest_side(bounds_of(bodies)));
  return outcome;
}

}  // namespace vatbake::bake
