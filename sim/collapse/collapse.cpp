#include "sim/collapse/collapse.h"

#include "sim/collapse/ending.h"
#include "sim/collapse/events.h"
#include "sim/core/assert.h"
#include "sim/core/limits.h"
#include "sim/core/names.h"
#include "sim/settings/codecs.h"

namespace vatbake::sim {
namespace {

using Forces = std::vector<std::unique_ptr<Force>>;

// How far a piece may go in one step, as shares of the median piece's size.
constexpr double most_sag = 0.002;    // from rest, under gravity
constexpr double most_travel = 0.25;  // at the speed of the longest fall

// In seconds.
constexpr double longest_step = 1.0 / 60;
constexpr double shortest_step = 1.0 / 2000;
constexpr double longest_fall = 15;  // after the last planned action, when waiting for calm
constexpr double shortest_fall = 0.3;

Setup setup_of(const Building& building, const CollapseSettings& settings, uint64_t seed,
               Notes& notes) {
  check_patterns("sweep.pin", settings.pin, building.names, notes);
  std::vector<bool> is_pinned;
  for (const std::string& name : building.names)
    is_pinned.push_back(matches_any(settings.pin, name));
  return {.building = building,
          .is_pinned = is_pinned,
          .ground_level = settings.floor.ground_level.value_or(building.bounds.min.y),
          .piece_size = typical_size(building.bodies),
          .gravity = settings.physics.gravity_scale * earth_gravity,
          .bears_load = settings.force<StructureSettings>().is_on,
          .frames = settings.frames,
          .fps = settings.fps,
          .seed = seed};
}

Forces make_forces(const ForceSettings& settings, const Setup& setup, Notes& notes) {
  Forces forces;
  std::apply([&](const auto&... each) { (forces.push_back(make_force(each, setup, notes)), ...); },
             settings);
  std::erase(forces, nullptr);
  return forces;
}

Forecast forecast_of(const Forces& forces, size_t pieces) {
  Forecast forecast{std::vector<bool>(pieces), std::vector<double>(pieces)};
  for (const auto& force : forces) force->forecast(forecast);
  return forecast;
}

void warn_of_unreached(const Setup& setup, const Forecast& forecast,
                       const CollapseSettings& settings, Notes& notes) {
  std::vector<std::string> unreached;
  for (size_t i = 0; i < setup.pieces(); ++i) {
    if (!forecast.may_free[i] && !setup.is_pinned[i]) unreached.push_back(setup.building.names[i]);
  }
  if (unreached.empty()) return;
  if (!is_on(settings.force<SweepSettings>())) {
    if (unreached.size() == setup.pieces()) return;  // the finish stage says why nothing is freed
    return notes.warn("unreached_pieces",
                      fmt::format("Nothing frees the {} that the removal leaves. Set structure.on "
                                  "or release.support, so that they can fall.",
                                  counted(unreached.size(), "piece")),
                      unreached.size());
  }
  notes.warn("unreached_pieces",
             fmt::format("No box or sphere reaches {} within the clip: {}. Enlarge or hasten the "
                         "sweep, or list them in sweep.pin if they are to stay.",
                         counted(unreached.size(), "piece"), some_of(unreached)),
             unreached.size());
}

/// Enough that gravity and impacts move a piece little within one.
int usual_substeps(const Setup& setup, const PhysicsSettings& physics,
                   const std::optional<Ground>& ground, size_t frames) {
  const double gravity = std::max(physics.gravity_scale * earth_gravity, 1e-9);
  const Box3 model = bounds_of(setup.building.bodies);
  const double drop = std::max(ground ? model.max.y - ground->origin.y : 0, model.size().y);
  const double duration = static_cast<double>(frames) / setup.fps;
  const double speed = std::min(std::sqrt(2 * gravity * drop), gravity * duration);
  const double step = std::min(std::sqrt(most_sag * setup.piece_size / gravity),
                               most_travel * setup.piece_size / speed);
  const auto usual =
      static_cast<int>(steps_in(1 / setup.fps, std::clamp(step, shortest_step, longest_step)));
  if (physics.quality == Quality::draft) return std::max((usual + 1) / 3, 1);
  return physics.quality == Quality::high ? 2 * usual : usual;
}

/// Enough for all to land after something that happens at that time.
size_t frames_after(double time, double fps) {
  return std::min<size_t>(static_cast<size_t>((time + longest_fall) * fps), frame_limit.most);
}

void step(Assembly& assembly, std::span<Force* const> forces) {
  std::optional<double> least_impact;
  for (Force* force : forces) {
    force->before_step(assembly);
    if (const std::optional<double> speed = force->least_impact())
      least_impact = std::min(least_impact.value_or(*speed), *speed);
  }
  for (const Impact& impact : assembly.step(least_impact)) {
    for (Force* force : forces) force->on_impact(assembly, impact);
  }
  assembly.end_step();
}

void record_frame(Assembly& assembly, std::span<Force* const> forces, Outcome& outcome) {
  for (const Force* force : forces) force->record(assembly, outcome.thrown);
  ++outcome.thrown.frames;
  Motion& motion = outcome.motion;
  for (size_t i = 0; i < motion.pivots.size(); ++i)
    motion.placements.push_back(assembly.placement(i));
  ++motion.frames;
}

}  // namespace

Settings settings_of(CollapseSettings& collapse) {
  using namespace codec;
  const Settings own{
      {"frames", collapse.frames, whole<size_t>(2, frame_limit.most),
       "The length of the clip, in frames."},
      {"fps", collapse.fps, number(1, 1000), "How many frames the clip has in a second."},
      {"sweep.pin", collapse.pin, patterns(),
       "Pieces that never move, whatever happens. Debris still lands on them."},
  };
  const Settings forces =
      std::apply([](auto&... each) { return joined({settings_of(each)...}); }, collapse.forces);
  return joined({own, forces, settings_of(collapse.physics), settings_of(collapse.floor)});
}

std::string RunOptions::key() const {
  return fmt::format("{} {} {} {}", seed, records_events, calm_speed.value_or(0),
                     waits_for_landing);
}

Outcome simulate(const Building& building, const CollapseSettings& settings,
                 const RunOptions& options, Notes& notes, const Progress& progress) {
  VATBAKE_ASSERT(!building.bodies.empty() && building.names.size() == building.bodies.size());
  progress("simulate", 0);
  const Setup setup = setup_of(building, settings, options.seed, notes);
  const Forces forces = make_forces(settings.forces, setup, notes);
  const Forecast forecast = forecast_of(forces, setup.pieces());
  warn_of_unreached(setup, forecast, settings, notes);

  Outcome outcome{
      .motion = {settings.fps}, .releases = ReleaseTimes(setup.pieces()), .thrown = {settings.fps}};
  outcome.gravity = setup.gravity;
  outcome.backdrop = {
      setup.ground_level,
      fitted_bowl(settings.floor, setup, forecast.throw_speeds, settings.physics, notes),
      forecast.boxes};
  const std::optional<Ground> ground = ground_of(settings.floor.kind, outcome.backdrop);
  const size_t frames =
      options.calm_speed ? frames_after(forecast.busy_until, settings.fps) : settings.frames;
  const int substeps =
      settings.physics.substeps.value_or(usual_substeps(setup, settings.physics, ground, frames));

  Assembly assembly(setup, ground, settings.physics, 1 / (settings.fps * substeps));
  EventRecorder recorder(setup);
  std::vector<Force*> acting;
  for (const auto& force : forces) acting.push_back(force.get());
  if (options.records_events) acting.push_back(&recorder);
  for (Force* force : acting) force->start(assembly);

  Motion& motion = outcome.motion;
  for (const Body& body : building.bodies) motion.pivots.push_back(body.mass.center);
  motion.placements.reserve(options.calm_speed ? 0 : frames * setup.pieces());
  const auto is_over = [&] {
    const bool is_calm =
        options.calm_speed &&
        static_cast<double>(motion.frames) / motion.fps > forecast.busy_until + shortest_fall &&
        has_died_down(building.bodies, outcome, *options.calm_speed);
    if (!is_calm && motion.frames < frames) return false;
    return !options.waits_for_landing || has_landed(building.bodies, outcome, motion.frames - 1) ||
           motion.frames >=
               frames_after(std::max(forecast.busy_until, setup.clip_end()), motion.fps);
  };
  for (record_frame(assembly, acting, outcome); !is_over();) {
    progress("simulate",
             std::min(static_cast<double>(motion.frames - 1) / static_cast<double>(settings.frames),
                      0.99));
    for (int substep = 0; substep < substeps; ++substep) step(assembly, acting);
    record_frame(assembly, acting, outcome);
  }

  for (const auto& [piece, time] : assembly.releases()) outcome.releases[piece] = time;
  if (options.records_events) outcome.events = recorder.events(assembly);
  progress("simulate", 1);
  return outcome;
}

}  // namespace vatbake::sim
