#include "bake/collapse/finish.h"

#include "sim/collapse/events.h"
#include "sim/core/names.h"
#include "sim/settings/codecs.h"

namespace vatbake::bake {
namespace {

/// Suggests a clip long enough for the last piece freed to fall from `height`, with time to spare.
std::string advice(const sim::CollapseSettings& collapse, double height) {
  if (collapse.physics.gravity_scale == 0) return "Raise --gravity-scale above 0.";
  const auto frames = static_cast<double>(collapse.frames);
  const double more =
      std::ceil((1.2 * fall_seconds(collapse.physics, height) + 0.2) * collapse.fps / 10) * 10;
  // Left to itself the sweep would stretch with the clip.
  const auto& sweep = std::get<sim::SweepSettings>(collapse.forces);
  const std::string same_sweep =
      sweep.boxes.empty() && sweep.direction != sim::SweepDirection::all && !sweep.duration
          ? fmt::format(" --set sweep.duration={:.3g}", sweep_seconds(sweep, frames / collapse.fps))
          : "";
  return fmt::format("Try --frames {:.0f}{}, a quicker sweep or a higher --gravity-scale.",
                     frames + more, same_sweep);
}

/// The freed pieces that are still in sight in the last frame.
struct Leftovers {
  size_t above = 0;
  size_t moving = 0;
  double highest = 0;  // m above the ground
};

Leftovers leftovers_of(const sim::Outcome& outcome, std::span<const Body> bodies) {
  const Motion& motion = outcome.motion;
  const double falling = 0.25 * std::sqrt(earth_gravity * sim::typical_size(bodies));  // m/s
  Leftovers left;
  for (size_t i = 0; i < bodies.size(); ++i) {
    const Placement& last = motion.at(i, motion.frames - 1);
    const double height = sim::top_of(bodies[i], last) - outcome.backdrop.ground_level.value();
    if (!outcome.releases[i] || last.scale == 0 || height <= 0) continue;
    const double speed =
        (last.offset - motion.at(i, motion.frames - 2).offset).length() * motion.fps;
    ++left.above;
    left.moving += speed > falling ? 1 : 0;
    left.highest = std::max(left.highest, height);
  }
  return left;
}

/// Warns, with settings to try, if the clip ends with debris in sight or in motion.
void check_ending(const sim::Outcome& outcome, std::span<const Body> bodies,
                  const sim::CollapseSettings& collapse, Notes& notes) {
  const auto [above, moving, highest] = leftovers_of(outcome, bodies);
  const sim::FloorSettings& floor = collapse.floor;
  const bool some_stay = std::ranges::count(outcome.releases, std::optional<double>()) > 0;
  if (floor.kind == sim::FloorKind::ground) {
    if (moving == 0) return;
    notes.warn("still_moving",
               fmt::format("The clip ends with {} still moving. {}", counted(moving, "piece"),
                           advice(collapse, highest)),
               moving);
  } else if (above > 0 && moving == 0 && some_stay) {
    notes.info("lodged_pieces",
               fmt::format("The clip ends with {} lodged on those that never move.",
                           counted(above, "piece")),
               above);
  } else if (above > 0) {
    const bool pile_shows = moving == 0 && (floor.drop || floor.depth || floor.radius);
    notes.warn("above_ground",
               fmt::format("The clip ends with {} above ground, by up to {:.3g} m. {}",
                           counted(above, "piece"), highest,
                           pile_shows ? "Raise bowl.drop." : advice(collapse, highest)),
               above);
  }
}

}  // namespace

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
  add_columns(outcome.motion, chips.motion);
  for (size_t i = 0; i < scenery.baked_colliders.size(); ++i)
    add_columns(outcome.motion, scenery.colliders[i].motion);
  outcome.releases.resize(bodies.size() + chips.bodies.size(), 0.0);
  if (finish.ending.fits) fit(finish.ending, collapse.frames, outcome, notes);
  clear_debris(bodies, 0, finish.ending, outcome);
  clear_debris(chips.bodies, bodies.size(), finish.ending, outcome);
  check_ending(outcome, bodies, collapse, notes);
  if (finish.ending.trims) trim(bodies, outcome);
  outcome.events =
      sim::thinned(std::move(outcome.events), finish.event_count, longest_side(bounds_of(bodies)));
  return outcome;
}

}  // namespace vatbake::bake
