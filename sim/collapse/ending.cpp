#include "sim/collapse/ending.h"

#include "sim/core/assert.h"
#include "sim/core/names.h"
#include "sim/rigid/world.h"
#include "sim/settings/codecs.h"

namespace vatbake::sim {
namespace {

constexpr double all_but_still = 0.15;  // of a piece's size, in a second

constexpr double landed_speed = 0.2;  // of √(g · the median piece's size)
constexpr double glance = 0.06;     // s, over which a speed is measured, so that a tremble has none
constexpr double hurried_pace = 2;  // times real time; faster than this, settling shows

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

/// Whether it is in sight, and falling freely or faster than `speed` m/s.
bool is_under_way(const Body& body, const Outcome& outcome, size_t column, size_t frame,
                  double speed) {
  const Motion& motion = outcome.motion;
  const size_t stride = std::max<size_t>(std::lround(glance * motion.fps), 1);
  const auto offset = [&](size_t strides) {
    return Vec3(motion.at(column, frame - std::min(strides * stride, frame)).offset);
  };
  const double rate = motion.fps / static_cast<double>(stride);
  const bool is_falling =
      (2 * offset(1).y - offset(0).y - offset(2).y) * rate * rate > 0.6 * outcome.gravity;
  const Placement& now = motion.at(column, frame);
  return now.scale > 0 && (is_falling || (offset(0) - offset(1)).length() * rate > speed) &&
         top_of(body, now) > outcome.backdrop.ground_level.value();
}

/// Makes each frame show that frame of the old motion. They never go back. Events keep their place
/// in the action, and those after the last are dropped.
void retime(std::span<const double> sources, Outcome& outcome) {
  const Motion old = std::move(outcome.motion);
  outcome.motion = {old.fps, sources.size(), old.pivots};
  for (const double source : sources) {
    for (size_t i = 0; i < old.pivots.size(); ++i)
      outcome.motion.placements.push_back(placement_at(old, i, source));
  }
  std::erase_if(outcome.events,
                [&](const Event& event) { return event.time * old.fps > sources.back(); });
  for (Event& event : outcome.events) {
    const auto after = std::ranges::lower_bound(sources.subspan(1), event.time * old.fps);
    const double share = (event.time * old.fps - after[-1]) / (after[0] - after[-1]);
    event.time = (static_cast<double>(after - sources.begin() - 1) + share) / old.fps;
  }
}

}  // namespace

Settings settings_of(EndingSettings& ending) {
  using namespace codec;
  return {
      {"ending.fit", ending.fits, boolean(),
       "Simulates until the collapse dies down, and speeds it up or slows it to end with the "
       "clip."},
      {"ending.debris", ending.debris, choice<Debris>({"stay", "settle", "sink", "shrink"}),
       "What freed pieces do as the clip ends: go on as they are, land and stop, sink into the "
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

bool has_landed(std::span<const Body> bodies, const Outcome& outcome, size_t frame) {
  if (outcome.gravity == 0) return true;  // nothing ever will
  const double speed = landed_speed * std::sqrt(outcome.gravity * typical_size(bodies));
  for (size_t i = 0; i < bodies.size(); ++i) {
    if (is_under_way(bodies[i], outcome, i, frame, speed)) return false;
  }
  return true;
}

void settle(std::span<const Body> bodies, std::span<const Body> chips, const EndingSettings& ending,
            size_t frames, Outcome& outcome, Notes& notes) {
  VATBAKE_ASSERT(frames >= 2 && outcome.motion.frames >= frames);
  const auto last = static_cast<double>(frames - 1);
  const double least_span = std::min(ending.duration * outcome.motion.fps, last);
  auto landed = static_cast<size_t>(std::ceil(last - least_span / 2));
  while (landed + 1 < outcome.motion.frames && !has_landed(bodies, outcome, landed)) ++landed;
  std::vector<size_t> airborne_chips;
  for (size_t i = 0; i < chips.size(); ++i) {
    if (is_under_way(chips[i], outcome, bodies.size() + i, landed,
                     std::sqrt(outcome.gravity * diameter_of(chips[i]))))
      airborne_chips.push_back(bodies.size() + i);
  }

  // A cubic that starts at real time and ends still. The more there is to make up, the sooner it
  // starts.
  const double span = std::clamp(2 * (static_cast<double>(landed) - last), least_span, last);
  const double covered = static_cast<double>(landed) - (last - span);
  std::vector<double> sources;
  double fastest = 1;
  for (size_t frame = 0; frame < frames; ++frame) {
    const double u = (static_cast<double>(frame) - (last - span)) / span;
    sources.push_back(u <= 0 ? static_cast<double>(frame)
                             : last - span + span * u * (1 - u) * (1 - u) +
                                   covered * u * u * (3 - 2 * u));
    if (frame > 0) fastest = std::max(fastest, sources[frame] - sources[frame - 1]);
  }
  sources.back() = static_cast<double>(landed);
  retime(sources, outcome);
  for (const size_t column : airborne_chips) {
    for (size_t frame = 0; frame < frames; ++frame)
      outcome.motion.at(column, frame).scale *=
          static_cast<float>(eased(last - static_cast<double>(frame), least_span / 2));
  }
  if (fastest < hurried_pace) return;
  notes.info("hurried_ending",
             fmt::format("The debris takes {} to land, so the end of the clip plays at up to "
                         "{:.2g} times its speed. More frames would avoid that.",
                         counted(landed + 1, "frame"), fastest),
             landed + 1);
}

void fit(const EndingSettings& ending, size_t frames, Outcome& outcome, Notes& notes) {
  VATBAKE_ASSERT(frames >= 2);
  const Motion& old = outcome.motion;
  const bool clears = ending.debris == Debris::sink || ending.debris == Debris::shrink;
  const size_t spare =
      clears ? std::min(static_cast<size_t>(ending.duration * old.fps), frames - 2) : 0;
  const double pace = static_cast<double>(old.frames - 1) / static_cast<double>(frames - spare - 1);
  notes.info("fitted",
             fmt::format("It took {} to die down, and now plays at {:.3g} times its speed.",
                         counted(old.frames, "frame"), pace),
             old.frames);
  std::vector<double> sources;
  for (size_t frame = 0; frame < frames; ++frame)
    sources.push_back(pace * static_cast<double>(frame));
  outcome.gravity *= pace * pace;
  retime(sources, outcome);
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
