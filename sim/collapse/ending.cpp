#include "sim/collapse/ending.h"

#include "sim/core/assert.h"
#include "sim/core/names.h"
#include "sim/settings/codecs.h"

namespace vatbake::sim {
namespace {

constexpr double all_but_still = 0.15;  // of a piece's size, in a second

bool is_quiet(std::span<const Body> bodies, const Outcome& outcome, size_t frame, double speed) {
  const Motion& motion = outcome.motion;
  for (size_t i = 0; i < bodies.size(); ++i) {
    const Placement& before = motion.at(i, frame - 1);
    const Placement& now = motion.at(i, frame);
    if (now == before) continue;
    const double change = (now.offset - before.offset).length() / diameter_of(bodies[i]) +
                          angle_between(now.rotation, before.rotation) / 2 +
                          std::abs(now.scale - before.scale);
    if (change * motion.fps > speed &&
        top_of(bodies[i], before) > outcome.backdrop.ground_level.value())
      return false;
  }
  return true;
}

}  // namespace

Settings settings_of(EndingSettings& ending) {
  using namespace codec;
  return {
      {"ending.fit", ending.fits, boolean(),
       "Simulates until the collapse dies down, and speeds it up or slows it to end with the "
       "clip."},
      {"ending.debris", ending.debris, choice<Debris>({"stay", "settle", "sink", "shrink"}),
       "What freed pieces do as the clip ends: go on as they are, slow to a stop, sink into the "
       "ground, or shrink to nothing."},
      {"ending.duration", ending.duration, number(0.01, an_hour, seconds),
       "How long debris takes to settle, sink or shrink, at the end of the clip."},
      {"ending.trim", ending.trims, boolean(),
       "Drops the frames at the end in which nothing in sight moves."},
  };
}

double top_of(const Body& body, const Placement& placement) {
  double top = -std::numeric_limits<double>::infinity();
  for (const Polytope& hull : body.hulls) {
    for (const Vec3& vertex : hull.vertices)
      top = std::max(top, place(vertex, body.mass.center, placement).y);
  }
  return top;
}

std::optional<double> calm_speed(const EndingSettings& ending) {
  if (!ending.fits) return std::nullopt;
  // An ending that slows the last pieces to a stop need not wait for them.
  return ending.debris == Debris::stay ? all_but_still : 8 * all_but_still;
}

bool has_died_down(std::span<const Body> bodies, const Outcome& outcome, double speed) {
  const Motion& motion = outcome.motion;
  const auto lull = static_cast<size_t>(0.1 * motion.fps) + 1;
  for (size_t back = 1; back <= lull; ++back) {
    if (motion.frames <= back || !is_quiet(bodies, outcome, motion.frames - back, speed))
      return false;
  }
  return true;
}

void fit(const EndingSettings& ending, size_t frames, Outcome& outcome, Notes& notes) {
  VATBAKE_ASSERT(frames >= 2);
  const Motion old = std::move(outcome.motion);
  const bool clears = ending.debris == Debris::sink || ending.debris == Debris::shrink;
  const size_t spare =
      clears ? std::min(static_cast<size_t>(ending.duration * old.fps), frames - 2) : 0;
  const double pace = static_cast<double>(old.frames - 1) / static_cast<double>(frames - spare - 1);
  notes.info("fitted",
             fmt::format("It took {} to die down, and now plays at {:.3g} times its speed.",
                         counted(old.frames, "frame"), pace),
             old.frames);
  outcome.motion = {old.fps, frames, old.pivots};
  for (size_t frame = 0; frame < frames; ++frame) {
    for (size_t i = 0; i < old.pivots.size(); ++i)
      outcome.motion.placements.push_back(placement_at(old, i, pace * static_cast<double>(frame)));
  }
  for (Event& event : outcome.events) event.time /= pace;
}

void clear_debris(std::span<const Body> bodies, size_t first, const EndingSettings& ending,
                  Outcome& outcome) {
  if (ending.debris == Debris::stay) return;
  const Motion old = outcome.motion;
  const auto last = static_cast<double>(old.frames - 1);
  const double span = std::min(ending.duration * old.fps, last);
  for (size_t i = first; i < first + bodies.size(); ++i) {
    if (!outcome.releases[i]) continue;
    const Placement stopped = placement_at(old, i, last - span / 2);
    const double depth =
        std::max(top_of(bodies[i - first], stopped) - outcome.backdrop.ground_level.value(), 0.0) +
        0.05 * diameter_of(bodies[i - first]);
    for (auto frame = static_cast<size_t>(last - span) + 1; frame < old.frames; ++frame) {
      const double since = static_cast<double>(frame) - (last - span);
      Placement& now = outcome.motion.at(i, frame);
      now = placement_at(old, i,
                         last - span + since - since * since / (2 * span));  // time slows to a stop
      if (ending.debris == Debris::sink)
        now.offset.y -= static_cast<float>(depth * eased(since, span));
      if (ending.debris == Debris::shrink) now.scale *= static_cast<float>(1 - eased(since, span));
    }
  }
}

void trim(std::span<const Body> bodies, Outcome& outcome) {
  Motion& motion = outcome.motion;
  while (motion.frames > 2 && is_quiet(bodies, outcome, motion.frames - 1, all_but_still / 10))
    --motion.frames;
  motion.placements.resize(motion.frames * motion.pivots.size());
  std::erase_if(outcome.events, [&](const Event& event) {
    return event.time * motion.fps > static_cast<double>(motion.frames - 1);
  });
}

}  // namespace vatbake::sim
