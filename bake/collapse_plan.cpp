#include "bake/collapse_plan.h"

#include <algorithm>

#include "sim/scene/error.h"
#include "sim/scene/names.h"
#include "sim/scene/random.h"

namespace vatbake::bake {
namespace {

double clip_seconds(const CollapseJob& job) {
  return static_cast<double>(job.frames - 1) / job.fps;
}

/// Infinite with no gravity.
double fall_seconds(const CollapseJob& job, double height) {
  return height > 0 ? std::sqrt(2 * height / (job.physics.gravity_scale * earth_gravity)) : 0;
}

double sweep_seconds(const CollapseJob& job) {
  return job.sweep.duration.value_or(static_cast<double>(job.frames) / job.fps / 2);
}

std::vector<sim::SweepBox> sweep_boxes(const CollapseJob& job, const Box3& model) {
  const SweepSettings& sweep = job.sweep;
  if (!sweep.boxes.empty() || !sweep.spheres.empty() ||
      sweep.direction == sim::SweepDirection::none)
    return sweep.boxes;
  return {sim::preset_sweep(sweep.direction, model, sweep.start, sweep.start + sweep_seconds(job))};
}

sim::ReleaseTimes plan_releases(const CollapseJob& job, const CollapsePlan& plan,
                                std::span<const Part> pieces, Notes& notes) {
  std::vector<Vec3> centers;
  for (const Body& body : plan.collapse.bodies) centers.push_back(body.mass.center);
  sim::ReleaseTimes times = sim::release_times(centers, plan.stage.boxes, clip_seconds(job));
  check_patterns("sweep.pin", job.sweep.pin, names_of(pieces), notes);
  std::vector<std::string> unreached;
  const sim::Controls& controls = job.controls;
  const bool has_other_means =
      controls.needs_support || controls.freeing_impact || !controls.blasts.empty();
  for (size_t i = 0; i < pieces.size(); ++i) {
    for (const auto& [center, radius, start, duration] : job.sweep.spheres) {
      const double share = (centers[i] - center).length() / radius;
      if (share <= 1) times[i] = std::min(times[i].value_or(1e9), start + share * duration);
    }
    if (times[i]) *times[i] += job.sweep.jitter * Random(~job.seed, i).uniform();
    if (plan.collapse.is_pinned[i]) {
      times[i].reset();
    } else if (!times[i] && !has_other_means) {
      unreached.push_back(pieces[i].name);
    }
  }
  if (!unreached.empty()) {
    notes.warn(
        "unreached_pieces",
        fmt::format(
            "No box or sphere reaches {} within the clip: {}. Enlarge or hasten the sweep, or "
            "list them in sweep.pin if they are to stay.",
            counted(unreached.size(), "piece"), some_of(unreached)),
        unreached.size());
  }
  return times;
}

/// How far a kick carries a piece sideways before it is below the ground, or the clip is over.
double throw_distance(const CollapseJob& job, const sim::Collapse& collapse, double ground_level) {
  double distance = 0;
  for (size_t i = 0; i < collapse.bodies.size(); ++i) {
    const double flight = fall_seconds(job, bounds_of(collapse.bodies[i]).max.y - ground_level);
    distance = std::max(distance,
                        collapse.kicks[i].velocity.length() * std::min(flight, clip_seconds(job)));
  }
  return distance;
}

void plan_floor(const CollapseJob& job, const Box3& model, CollapsePlan& plan, Notes& notes) {
  const double level = job.ground_level.value_or(model.min.y);
  sim::Collapse& collapse = plan.collapse;
  plan.stage.ground_level = level;
  collapse.ground_level = level;
  if (job.skips_hidden) collapse.physics.hidden_below = level;
  if (job.floor == FloorKind::ground) collapse.floor = {{0, level, 0}};
  if (job.floor != FloorKind::bowl) return;
  plan.stage.bowl =
      sim::fit_bowl(job.bowl, collapse.bodies, level, throw_distance(job, collapse, level));
  collapse.floor = sim::floor_of(*plan.stage.bowl, level);
  const auto outside =
      static_cast<size_t>(std::ranges::count_if(collapse.bodies, [&](const Body& body) {
        return collapse.floor->height_above(body.mass.center) < 0;
      }));
  if (outside > 0) {
    notes.warn("bowl_too_small",
               fmt::format("The bowl's wall passes through the model, with {} outside it. Raise "
                           "bowl.radius or bowl.drop.",
                           counted(outside, "piece")),
               outside);
  }
}

sim::Substance substance_of(const Part& piece, const Palette& palette,
                            std::span<const PieceRule> rules) {
  sim::Substance substance;
  for (const PieceRule& rule : rules) {
    const auto is_named = [&](const Triangle& triangle) {
      return matches_any(rule.materials, palette.materials[triangle.material].name);
    };
    if (!matches_any(rule.names, piece.name) ||
        std::ranges::none_of(piece.mesh.triangles, is_named))
      continue;
    substance = {rule.density.value_or(substance.density),
                 rule.friction ? rule.friction : substance.friction,
                 rule.bounce ? rule.bounce : substance.bounce};
  }
  return substance;
}

/// A clip long enough for the last piece freed to fall from `height`, with time to spare.
std::string advice(const CollapseJob& job, double height) {
  if (job.physics.gravity_scale == 0) return "Raise --gravity-scale above 0.";
  const double more = std::ceil((1.2 * fall_seconds(job, height) + 0.2) * job.fps / 10) * 10;
  // Left to itself the sweep would stretch with the clip.
  const std::string same_sweep =
      job.sweep.boxes.empty() && job.sweep.direction != sim::SweepDirection::all &&
              !job.sweep.duration
          ? fmt::format(" --set sweep.duration={:.3g}", sweep_seconds(job))
          : "";
  return fmt::format("Try --frames {:.0f}{}, a quicker sweep or a higher --gravity-scale.",
                     static_cast<double>(job.frames) + more, same_sweep);
}

}  // namespace

CollapsePlan plan_collapse(const CollapseJob& job, std::span<const Part> pieces,
                           const Palette& palette, Notes& notes) {
  const Box3 model = bounds_of(pieces);
  CollapsePlan plan{{.bodies = sim::make_bodies(pieces, job.collision, notes),
                     .physics = job.physics,
                     .frames = job.frames,
                     .fps = job.fps,
                     .controls = job.controls,
                     .seed = job.seed,
                     .wants_events = job.event_count > 0},
                    {.boxes = sweep_boxes(job, model)}};
  std::vector<std::string> materials;
  for (const Material& material : palette.materials) materials.push_back(material.name);
  for (const PieceRule& rule : job.rules) {
    check_patterns("piece.names", rule.names, names_of(pieces), notes);
    check_patterns("piece.materials", rule.materials, materials, notes);
  }
  if (job.controls.wind != Vec3(0) && job.controls.drag == 0)
    notes.warn("no_drag", "air.wind acts through air.drag, which is 0. Try 0.5.");
  for (const Part& piece : pieces) {
    plan.collapse.substances.push_back(substance_of(piece, palette, job.rules));
    plan.collapse.is_pinned.push_back(matches_any(job.sweep.pin, piece.name));
  }
  plan.collapse.kicks = sim::make_kicks(plan.collapse.bodies, job.kick, job.seed);
  plan.collapse.releases = plan_releases(job, plan, pieces, notes);
  plan_floor(job, model, plan, notes);
  return plan;
}

void check_ending(const CollapseJob& job, const CollapsePlan& plan, const sim::Outcome& outcome,
                  Notes& notes) {
  const Motion& motion = outcome.motion;
  const sim::Collapse& collapse = plan.collapse;
  const double falling =
      0.25 * std::sqrt(earth_gravity * sim::typical_size(collapse.bodies));  // m/s
  size_t above = 0;
  size_t moving = 0;
  double highest = 0;
  for (size_t i = 0; i < collapse.bodies.size(); ++i) {
    const Placement& last = motion.at(i, motion.frames - 1);
    const double height = sim::top_of(collapse.bodies[i], last) - plan.stage.ground_level.value();
    if (!outcome.releases[i] || last.scale == 0 || height <= 0) continue;
    ++above;
    moving += (last.offset - motion.at(i, motion.frames - 2).offset).length() * motion.fps > falling
                  ? 1
                  : 0;
    highest = std::max(highest, height);
  }
  const bool some_stay = std::ranges::count(outcome.releases, std::optional<double>()) > 0;
  if (job.floor == FloorKind::ground) {
    if (moving == 0) return;
    notes.warn("still_moving",
               fmt::format("The clip ends with {} still moving. {}", counted(moving, "piece"),
                           advice(job, highest)),
               moving);
  } else if (above > 0 && moving == 0 && some_stay) {
    notes.info("lodged_pieces",
               fmt::format("The clip ends with {} lodged on those that never move.",
                           counted(above, "piece")),
               above);
  } else if (above > 0) {
    const bool pile_shows = moving == 0 && (job.bowl.drop || job.bowl.depth || job.bowl.radius);
    notes.warn("above_ground",
               fmt::format("The clip ends with {} above ground, by up to {:.3g} m. {}",
                           counted(above, "piece"), highest,
                           pile_shows ? "Raise bowl.drop." : advice(job, highest)),
               above);
  }
}

}  // namespace vatbake::bake
