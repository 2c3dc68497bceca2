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
  const bool is_falling = (2 * offset(1).y - offset(0).y - offset(2).y) * rate * rate >
                          0.6 * outcome.backdrop.gravity.value();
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
    // One on the border of two stages belongs to the later, also once its time has been rounded.
    const auto after = std::ranges::upper_bound(sources.subspan(1, sources.size() - 2),
                                                event.time * old.fps + 1e-6);
    const bool starts_stage = after - sources.begin() > 1 && after[-1] == after[-2];
    const double share = std::max((event.time * old.fps - after[-1]) / (after[0] - after[-1]),
                                  starts_stage ? 0.01 : 0);
    event.time = (static_cast<double>(after - sources.begin() - 1) + share) / old.fps;
  }
}

/// Adds `frames` that go from `first` to `landed`, and gives their highest pace. They follow a
/// cubic that starts at real time and ends still. The more there is to make up, the sooner it
/// starts.
double add_slowing(size_t first, size_t landed, size_t frames, double least_span,
                   std::vector<double>& sources) {
  const auto last = static_cast<double>(frames - 1);
  const auto length = static_cast<double>(landed - first);
  const double span = std::clamp(2 * (length - last), std::min(least_span, last), last);
  const double covered = length - (last - span);
  double fastest = 1;
  for (size_t frame = 0; frame < frames; ++frame) {
    const double u = (static_cast<double>(frame) - (last - span)) / span;
    const double source =
        static_cast<double>(first) +
        (u <= 0 ? static_cast<double>(frame)
                : last - span + span * u * (1 - u) * (1 - u) + covered * u * u * (3 - 2 * u));
    if (frame > 0) fastest = std::max(fastest, source - sources.back());
    sources.push_back(source);
  }
  sources.back() = static_cast<double>(landed);
  return fastest;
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
  if (outcome.backdrop.gravity.value() == 0) return true;  // nothing ever will
  const double speed =
      landed_speed * std::sqrt(outcome.backdrop.gravity.value() * typical_size(bodies));
  for (size_t i = 0; i < bodies.size(); ++i) {
    if (is_under_way(bodies[i], outcome, i, frame, speed)) return false;
  }
  return true;
}

void settle(std::span<const Body> bodies, std::span<const Body> chips, const EndingSettings& ending,
            std::span<const ClipRange> clips, Outcome& outcome, Notes& notes) {
  const double least_span = ending.duration * outcome.motion.fps;
  std::vector<size_t> ends = outcome.stage_ends;
  if (ends.empty()) {
    const auto last = static_cast<double>(clips[0].frames - 1);
    ends = {static_cast<size_t>(std::ceil(last - std::min(least_span, last) / 2))};
    while (ends[0] + 1 < outcome.motion.frames && !has_landed(bodies, outcome, ends[0])) ++ends[0];
  }
  VATBAKE_ASSERT(ends.size() == clips.size());
  std::vector<double> sources;
  std::vector<std::pair<size_t, double>>
      airborne_chips;  // each column, and the frame that it is gone by
  for (size_t k = 0; k < clips.size(); ++k) {
    const size_t first = k == 0 ? 0 : ends[k - 1];
    const double fastest = add_slowing(first, ends[k], clips[k].frames, least_span, sources);
    for (size_t i = 0; i < chips.size(); ++i) {
      const double speed = std::sqrt(outcome.backdrop.gravity.value() * diameter_of(chips[i]));
      if (is_under_way(chips[i], outcome, bodies.size() + i, ends[k], speed))
        airborne_chips.emplace_back(bodies.size() + i, sources.size() - 1);
    }
    if (fastest < hurried_pace) continue;
    notes.info(
        "hurried_ending",
        fmt::format("The debris takes {} to land, so the end of the clip \"{}\" plays at up to "
                    "{:.2g} times its speed. More frames would avoid that.",
                    counted(ends[k] - first + 1, "frame"), clips[k].name, fastest),
        ends[k] - first + 1);
  }
  retime(sources, outcome);
  for (const auto& [column, gone] : airborne_chips) {
    for (size_t frame = 0; frame < sources.size(); ++frame)
      outcome.motion.at(column, frame).scale *= static_cast<float>(
          eased(gone - static_cast<double>(frame), std::min(least_span, gone) / 2));
  }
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
  outcome.backdrop.gravity.value() *= pace * pace;
  retime(sources, outcome);
}

void clear_debris(std::span<const Body> bodies, size_t first, const EndingSettings& ending,
                  Outcome& outcome) {
  if (ending.debris != Debris::sink && ending.debris != Debris::shrink) return;
  Motion old{outcome.motion.fps, outcome.motion.frames, {Vec3(0)}};  // one column at a time
  const auto last = static_cast<double>(old.frames - 1);
  const double span = std::min(ending.duration * old.fps, last);
  for (size_t i = first; i < first + bodies.size(); ++i) {
    if (!outcome.releases[i]) continue;
    old.placements.clear();
    for (size_t frame = 0; frame < old.frames; ++frame)
      old.placements.push_back(outcome.motion.at(i, frame));
    const Placement stopped = placement_at(old, 0, last - span / 2);
    const double depth =
        std::max(top_of(bodies[i - first], stopped) - outcome.backdrop.ground_level.value(), 0.0) +
        0.05 * diameter_of(bodies[i - first]);
    for (auto frame = static_cast<size_t>(last - span) + 1; frame < old.frames; ++frame) {
      const double since = static_cast<double>(frame) - (last - span);
      Placement& now = outcome.motion.at(i, frame);
      now = placement_at(old, 0,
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
