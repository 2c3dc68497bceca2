#include "sim/collapse/collapse.h"

#include "sim/collapse/ending.h"
#include "sim/collapse/events.h"
#include "sim/core/assert.h"
#include "sim/core/limits.h"
#include "sim/core/names.h"
#include "sim/core/parallel.h"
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

template <class... Kinds>
Forces make_forces(const std::tuple<Kinds...>& settings, const Setup& setup, Notes& notes) {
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

/// A stage of damage, ready to act.
struct Act {
  Forces blows;
  size_t frames = 0;
  double busy_until = 0;  // s, from its start
};

/// Adds what they will do to the forecast.
std::vector<Act> make_acts(const CollapseSettings& settings, const Setup& setup, Forecast& forecast,
                           Notes& notes) {
  const std::vector<ClipRange> clips = clips_of(settings.damage, settings.frames);
  std::vector<Act> acts;
  for (size_t k = 0; k < clips.size(); ++k) {
    Setup own = setup;
    own.frames = clips[k].frames;
    Forces blows = make_forces(settings.damage[k].blows, own, notes);
    Forecast more = forecast_of(blows, setup.pieces());
    for (size_t i = 0; i < setup.pieces(); ++i)
      forecast.throw_speeds[i] = std::max(forecast.throw_speeds[i], more.throw_speeds[i]);
    for (SweepBox& box : more.boxes) {
      for (BoxKey& key : box.keys) key.time += static_cast<double>(clips[k].first) / setup.fps;
      forecast.boxes.push_back(std::move(box));
    }
    acts.push_back({std::move(blows), own.frames, more.busy_until});
  }
  return acts;
}

std::vector<Force*> preceded_by(const Forces& first, std::vector<Force*> rest) {
  for (size_t i = first.size(); i-- > 0;) rest.insert(rest.begin(), first[i].get());
  return rest;
}

std::vector<Box3> collider_boxes(std::span<const MovingCollider> colliders, double frame) {
  std::vector<Box3> boxes;
  for (const auto& [body, motion] : colliders) {
    for (const Polytope& hull : body.hulls) {
      Box3& box = boxes.emplace_back();
      for (const Vec3& vertex : hull.vertices)
        box.extendBy(place(vertex, body.mass.center, placement_at(motion, 0, frame)));
    }
  }
  return boxes;
}

/// Steps the assembly a frame at a time, and keeps each frame.
struct Filming {
  Assembly& assembly;
  Outcome& outcome;
  std::vector<Force*> all;
  int substeps;
  size_t planned_frames;
  const Progress& progress;

  void record() const {
    for (const Force* force : all) force->record(assembly, outcome.thrown);
    ++outcome.thrown.frames;
    Motion& motion = outcome.motion;
    const size_t first = motion.placements.size();
    motion.placements.resize(first + motion.pivots.size());
    parallel_for(motion.pivots.size(), 128,
                 [&](size_t i) { motion.placements[first + i] = assembly.placement(i); });
    ++motion.frames;
  }

  void advance(std::span<Force* const> acting) const {
    progress("simulate", std::min(static_cast<double>(outcome.motion.frames - 1) /
                                      static_cast<double>(planned_frames),
                                  0.99));
    for (int substep = 0; substep < substeps; ++substep) step(assembly, acting);
    record();
  }

  /// Whether all is down, or has had long enough since that time of a clip that began at `first`.
  [[nodiscard]] bool has_landed_since(size_t first, double time) const {
    const Motion& motion = outcome.motion;
    return has_landed(assembly.setup().building.bodies, outcome, motion.frames - 1) ||
           motion.frames - first >= frames_after(time, motion.fps);
  }

  void play(const Act& act, const std::vector<Force*>& lasting) const {
    const std::vector<Force*> acting = preceded_by(act.blows, lasting);
    const size_t first = outcome.motion.frames - 1;
    const double end =
        std::max(act.busy_until, static_cast<double>(act.frames - 1) / outcome.motion.fps);
    assembly.begin_stage();
    while (outcome.motion.frames - first < act.frames || !has_landed_since(first, end))
      advance(acting);
    outcome.stage_ends.push_back(outcome.motion.frames - 1);
  }
};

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
  const Settings stages{Setting("damage", collapse.damage, list_of(table_of<Damage>()),
                                "Stages of damage, each with its own blows. Each is a clip that "
                                "starts where the last one ended, and ends at rest.")
                            .shown_as("[[damage]]\nname = \"hit\"\nframes = 60\nblast = {position "
                                      "= [0, 2, 2], speed = 6, radius = 1.5}")};
  return joined({own, forces, stages, settings_of(collapse.physics), settings_of(collapse.floor)});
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
  Forecast forecast = forecast_of(forces, setup.pieces());
  const std::vector<Act> acts = make_acts(settings, setup, forecast, notes);
  if (acts.empty()) warn_of_unreached(setup, forecast, settings, notes);

  Outcome outcome{
      .motion = {settings.fps}, .releases = ReleaseTimes(setup.pieces()), .thrown = {settings.fps}};
  outcome.backdrop = {
      setup.ground_level,
      fitted_bowl(settings.floor, setup, forecast.throw_speeds, settings.physics, notes),
      forecast.boxes, setup.gravity};
  const std::optional<Ground> ground = ground_of(settings.floor.kind, outcome.backdrop);
  const size_t frames =
      options.calm_speed ? frames_after(forecast.busy_until, settings.fps) : settings.frames;
  const int substeps =
      settings.physics.substeps.value_or(usual_substeps(setup, settings.physics, ground, frames));

  Assembly assembly(setup, ground, settings.physics, 1 / (settings.fps * substeps));
  EventRecorder recorder(setup);
  std::vector<Force*> lasting = preceded_by(forces, {});
  if (options.records_events) lasting.push_back(&recorder);
  Filming filming{assembly, outcome, lasting, substeps, acts.empty() ? settings.frames : 0,
                  progress};
  for (const Act& act : acts) {
    for (const auto& blow : act.blows) filming.all.push_back(blow.get());
    filming.planned_frames += act.frames;
  }
  for (Force* force : filming.all) force->start(assembly);

  Motion& motion = outcome.motion;
  for (const Body& body : building.bodies) motion.pivots.push_back(body.mass.center);
  motion.placements.reserve(options.calm_speed ? 0 : filming.planned_frames * setup.pieces());
  const auto is_over = [&] {
    const bool is_calm =
        options.calm_speed &&
        static_cast<double>(motion.frames) / motion.fps > forecast.busy_until + shortest_fall &&
        has_died_down(building.bodies, outcome, *options.calm_speed);
    if (!is_calm && motion.frames < frames) return false;
    return !options.waits_for_landing ||
           filming.has_landed_since(0, std::max(forecast.busy_until, setup.clip_end()));
  };
  filming.record();
  for (const Act& act : acts) filming.play(act, lasting);
  while (acts.empty() && !is_over()) filming.advance(lasting);

  outcome.backdrop.colliders =
      collider_boxes(building.colliders, static_cast<double>(motion.frames - 1));
  for (const auto& [piece, time] : assembly.releases()) outcome.releases[piece] = time;
  if (options.records_events) outcome.events = recorder.events(assembly);
  progress("simulate", 1);
  return outcome;
}

}  // namespace vatbake::sim
