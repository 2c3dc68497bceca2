#include "bake/collapse/finish.h"

#include "bake/collapse/advice.h"

namespace vatbake::bake {
namespace {

/// For previews to draw. `start` is that of their clip, in seconds.
template <class Blows>
void add_spheres(const Blows& blows, double start, sim::Backdrop& backdrop) {
  for (sim::SweepSphere sphere : std::get<sim::SweepSettings>(blows).spheres) {
    sphere.start += start;
    backdrop.spheres.push_back(sphere);
  }
  for (const sim::Blast& blast : std::get<sim::BlastSettings>(blows).blasts)
    backdrop.blasts.push_back({blast.position, blast.radius, start + blast.time});
}

}  // namespace

sim::Outcome finish_collapse(sim::Outcome outcome, const std::vector<Body>& bodies,
                             const sim::Chips& chips, const Scenery& scenery,
                             const sim::CollapseSettings& collapse,
                             const sim::EndingSettings& ending, Notes& notes) {
  const std::vector<ClipRange> stages = clips_of(collapse.damage, collapse.frames);
  const std::vector<ClipRange> whole{{"collapse", 0, collapse.frames}};
  if (stages.empty()) check_action(outcome, bodies, collapse, notes);
  add_columns(outcome.motion, chips.motion);
  for (size_t i = 0; i < scenery.baked_colliders.size(); ++i)
    add_columns(outcome.motion, scenery.colliders[i].motion);
  add_columns(outcome.motion, outcome.thrown);
  outcome.releases.resize(bodies.size() + chips.bodies.size(), 0.0);
  // One that is yet to be thrown is not at rest in the first frame, which only a named clip allows.
  const bool hides_at_first =
      std::ranges::count(std::span(outcome.thrown.placements).first(outcome.thrown.pivots.size()),
                         0, &Placement::scale) > 0;
  if (ending.fits) fit(ending, collapse.frames, outcome, notes);
  if (ending.debris == sim::Debris::settle || !stages.empty())
    settle(bodies, chips.bodies, ending, stages.empty() ? whole : stages, outcome, notes);
  clear_debris(bodies, 0, ending, outcome);
  clear_debris(chips.bodies, bodies.size(), ending, outcome);
  outcome.motion.clips = stages;
  add_spheres(collapse.forces, 0, outcome.backdrop);
  for (size_t i = 0; i < stages.size(); ++i)
    add_spheres(collapse.damage[i].blows, static_cast<double>(stages[i].first) / collapse.fps,
                outcome.backdrop);
  check_stages(outcome, bodies, notes);
  check_ending(outcome, bodies, collapse, notes);
  if (ending.trims) trim(bodies, outcome);
  if (hides_at_first && stages.empty())
    outcome.motion.clips = {{"collapse", 0, outcome.motion.frames}};
  return outcome;
}

sim::Outcome revise_collapse(sim::Outcome outcome, const StagedBuilding& staged,
                             const sim::Chips& chips, const sim::CollapseSettings& collapse,
                             const sim::EndingSettings& ending, const sim::ReviseSettings& settings,
                             uint64_t seed, Notes& notes) {
  return revise(std::move(outcome), {staged.building(), chips, collapse, ending, seed}, settings,
                notes);
}

std::vector<Event> events_of(const sim::Outcome& outcome, const StagedBuilding& staged,
                             const sim::EventSettings& settings) {
  const sim::Building building = staged.building();
  std::vector<Event> events = chosen_events(outcome, building, settings);
  describe(events, outcome.motion, building);
  return events;
}

}  // namespace vatbake::bake
