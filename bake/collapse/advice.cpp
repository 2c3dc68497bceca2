#include "bake/collapse/advice.h"

#include <fmt/core.h>

#include "sim/collapse/ending.h"
#include "sim/core/names.h"

namespace vatbake::bake {
namespace {

constexpr double unseen_move = 0.05;  // of a piece's size

/// Suggests a clip long enough for the last piece freed to fall from `height`, with time to spare.
std::string advice(const sim::CollapseSettings& collapse, double height) {
  if (collapse.physics.gravity_scale == 0) return "Raise --gravity-scale above 0.";
  const auto frames = static_cast<double>(collapse.frames);
  const double more =
      std::ceil((1.2 * fall_seconds(collapse.physics, height) + 0.2) * collapse.fps / 10) * 10;
  const auto& sweep = collapse.force<sim::SweepSettings>();
  const bool is_keyed = !sweep.boxes.empty() || !sweep.spheres.empty();
  const bool crosses = !is_keyed && sweep.direction != sim::SweepDirection::all &&
                       sweep.direction != sim::SweepDirection::none;
  // Left to itself the sweep would stretch with the clip.
  const std::string same_sweep =
      crosses && !sweep.duration
          ? fmt::format(" --set sweep.duration={:.3g}", sweep_seconds(sweep, frames / collapse.fps))
          : "";
  return fmt::format("Try --frames {:.0f}{}, {} or a higher --gravity-scale.", frames + more,
                     same_sweep, is_keyed || crosses ? "a quicker sweep" : "--debris settle");
}

std::string why_blast_frees_nothing(const sim::Blast& blast, std::span<const Body> bodies,
                                    double clip_end) {
  if (blast.time >= clip_end)
    return fmt::format("The blast is at {:g} s, and the clip ends at {:.3g} s. Set it off sooner.",
                       blast.time, clip_end);
  if (!blast.frees) return "The blast has frees = false, so it only throws what is free already.";
  double nearest = std::numeric_limits<double>::infinity();
  for (const Body& body : bodies)
    nearest = std::min(nearest, (body.mass.center - blast.position).length());
  if (nearest < blast.radius)
    return "All that the blast reaches is pinned, outside its cone, or made of something else than "
           "its `only`.";
  return fmt::format(
      "The blast reaches {:g} m, and the centre of the nearest piece is {:.3g} m from it. Move it, "
      "or raise its radius.",
      blast.radius, nearest);
}

std::string why_nothing_is_freed(const sim::CollapseSettings& collapse,
                                 std::span<const Body> bodies) {
  const bool bears_load = collapse.force<sim::StructureSettings>().is_on;
  if (const auto& blasts = collapse.force<sim::BlastSettings>().blasts; !blasts.empty())
    return why_blast_frees_nothing(blasts[0], bodies,
                                   static_cast<double>(collapse.frames - 1) / collapse.fps);
  if (!collapse.force<sim::ProjectileSettings>().projectiles.empty()) {
    return bears_load ? "The projectile misses, or the structure bears it. Check its target, or "
                        "raise its mass or speed."
                      : "The projectile misses. Check its target and its time.";
  }
  if (!collapse.force<sim::RemovalSettings>().removals.empty())
    return "The removal takes no piece within the clip. Check its names, region and time.";
  if (is_on(collapse.force<sim::SweepSettings>()))
    return "The sweep reaches no piece that is not pinned within the clip.";
  if (bears_load)
    return "The structure stands, as nothing brings it down. Add --remove, a blast or a "
           "projectile, or use --preset.";
  if (collapse.force<sim::ImpactReleaseSettings>().speed)
    return "Nothing hits a piece faster than release.impact. Lower that.";
  return "There is no sweep, blast, projectile or removal. Add one, or use --preset. A moving "
         "collider frees pieces only with --structure or release.impact.";
}

bool moves(const Motion& motion, const ClipRange& clip, size_t piece, double size) {
  const Placement& start = motion.at(piece, clip.first);
  for (size_t frame = clip.first + 1; frame < clip.first + clip.frames; ++frame) {
    const Placement& now = motion.at(piece, frame);
    if (now.scale != start.scale || (now.offset - start.offset).length() / size +
                                            angle_between(now.rotation, start.rotation) / 2 >
                                        unseen_move)
      return true;
  }
  return false;
}

/// The freed pieces that are still in sight in the last frame.
struct Leftovers {
  size_t above = 0;
  size_t moving = 0;
  double highest = 0;  // m above the ground
};

Leftovers leftovers_of(const sim::Outcome& outcome, std::span<const Body> bodies,
                       double gravity_scale) {
  const Motion& motion = outcome.motion;
  const double falling = 0.25 * std::sqrt(std::max(gravity_scale, 1.0) * earth_gravity *
                                          sim::typical_size(bodies));  // m/s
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

}  // namespace

void check_action(const sim::Outcome& outcome, std::span<const Body> bodies,
                  const sim::CollapseSettings& collapse, Notes& notes) {
  size_t freed = 0;
  for (size_t i = 0; i < bodies.size(); ++i) {
    if (!outcome.releases[i]) continue;
    if (moves(outcome.motion, {.frames = outcome.motion.frames}, i, diameter_of(bodies[i]))) return;
    ++freed;
  }
  if (freed == 0)
    return notes.warn("nothing_freed",
                      "No piece is freed. " + why_nothing_is_freed(collapse, bodies));
  notes.warn("nothing_moves",
             fmt::format("Nothing moves, with {} freed. {}", counted(freed, "piece"),
                         collapse.physics.gravity_scale == 0
                             ? "Raise --gravity-scale above 0."
                             : "What is freed rests on the ground or on held pieces. Free more "
                               "below it, or push harder with --kick or a blast."),
             freed);
}

void check_stages(const sim::Outcome& outcome, std::span<const Body> bodies, Notes& notes) {
  for (const ClipRange& stage : outcome.motion.clips) {
    size_t still = 0;
    while (still < bodies.size() &&
           !moves(outcome.motion, stage, still, diameter_of(bodies[still])))
      ++still;
    if (still < bodies.size()) continue;
    notes.warn("idle_stage",
               fmt::format("Nothing moves in the stage \"{}\". Give it a blow that reaches what "
                           "still stands. Its times count from its own start.",
                           stage.name));
  }
}

void check_ending(const sim::Outcome& outcome, std::span<const Body> bodies,
                  const sim::CollapseSettings& collapse, Notes& notes) {
  const auto [above, moving, highest] =
      leftovers_of(outcome, bodies, collapse.physics.gravity_scale);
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

}  // namespace vatbake::bake
