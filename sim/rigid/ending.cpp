#include "sim/rigid/ending.h"

namespace vatbake::sim {
namespace {

constexpr double all_but_still = 0.15;  // of a piece's size, in a second
constexpr double crowded_time = 0.25;   // s
constexpr double crowded_place = 0.3;   // of the model's size

bool is_quiet(const Collapse& collapse, const Motion& motion, size_t frame, double speed) {
  for (size_t i = 0; i < collapse.bodies.size(); ++i) {
    const Placement& before = motion.at(i, frame - 1);
    const Placement& now = motion.at(i, frame);
    if (now == before) continue;
    const double change = (now.offset - before.offset).length() / diameter_of(collapse.bodies[i]) +
                          angle_between(now.rotation, before.rotation) / 2 +
                          std::abs(now.scale - before.scale);
    if (change * motion.fps > speed && top_of(collapse.bodies[i], before) > collapse.ground_level)
      return false;
  }
  return true;
}

}  // namespace

double top_of(const Body& body, const Placement& placement) {
  double top = -std::numeric_limits<double>::infinity();
  for (const Polytope& hull : body.hulls) {
    for (const Vec3& vertex : hull.vertices)
      top = std::max(top, place(vertex, body.mass.center, placement).y);
  }
  return top;
}

bool has_died_down(const Collapse& collapse, const EndingSettings& ending, const Motion& motion) {
  // An ending that slows the last pieces to a stop need not wait for them.
  const double speed = ending.debris == Debris::stay ? all_but_still : 8 * all_but_still;
  const auto lull = static_cast<size_t>(0.1 * motion.fps) + 1;
  for (size_t back = 1; back <= lull; ++back) {
    if (motion.frames <= back || !is_quiet(collapse, motion, motion.frames - back, speed))
      return false;
  }
  return true;
}

void retime(Outcome& outcome, size_t frames, size_t total) {
  const Motion old = std::move(outcome.motion);
  const double pace = static_cast<double>(old.frames - 1) / static_cast<double>(frames - 1);
  outcome.motion = {old.fps, total, old.pivots};
  for (size_t frame = 0; frame < total; ++frame) {
    for (size_t i = 0; i < old.pivots.size(); ++i)
      outcome.motion.placements.push_back(placement_at(old, i, pace * static_cast<double>(frame)));
  }
  for (Event& event : outcome.events) event.time /= pace;
}

void clear_debris(const Collapse& collapse, const EndingSettings& ending, Outcome& outcome) {
  if (ending.debris == Debris::stay) return;
  const Motion old = outcome.motion;
  const auto last = static_cast<double>(old.frames - 1);
  const double span = std::min(ending.duration * old.fps, last);
  for (size_t i = 0; i < collapse.bodies.size(); ++i) {
    if (!outcome.releases[i]) continue;
    const Placement stopped = placement_at(old, i, last - span / 2);
    const double depth =
        std::max(top_of(collapse.bodies[i], stopped) - collapse.ground_level, 0.0) +
        0.05 * diameter_of(collapse.bodies[i]);
    for (auto frame = static_cast<size_t>(last - span) + 1; frame < old.frames; ++frame) {
      const double since = static_cast<double>(frame) - (last - span);
      Placement& now = outcome.motion.at(i, frame);
      now = placement_at(old, i,
                         last - span + since - since * since / (2 * span));  // time slows to a stop
      if (ending.debris == Debris::sink)
        now.offset.y -= static_cast<float>(depth * eased(since, span));
      if (ending.debris == Debris::shrink) now.scale = static_cast<float>(1 - eased(since, span));
    }
  }
}

void trim(const Collapse& collapse, Outcome& outcome) {
  Motion& motion = outcome.motion;
  while (motion.frames > 2 && is_quiet(collapse, motion, motion.frames - 1, all_but_still / 10))
    --motion.frames;
  motion.placements.resize(motion.frames * motion.pivots.size());
  std::erase_if(outcome.events, [&](const Event& event) {
    return event.time * motion.fps > static_cast<double>(motion.frames - 1);
  });
}

std::vector<Event> thinned(std::vector<Event> events, size_t count, double model_size) {
  std::array<double, 2> strongest{};
  for (const Event& event : events)
    strongest.at(static_cast<size_t>(event.kind)) =
        std::max(strongest.at(static_cast<size_t>(event.kind)), event.strength);
  std::vector<double> claims;
  for (Event& event : events)
    claims.push_back(event.strength /= strongest.at(static_cast<size_t>(event.kind)));
  std::vector<Event> kept;
  while (kept.size() < std::min(count, events.size())) {
    const auto best = static_cast<size_t>(std::ranges::max_element(claims) - claims.begin());
    const Event& chosen = kept.emplace_back(events[best]);
    for (size_t i = 0; i < events.size(); ++i) {
      const double apart =
          std::abs(events[i].time - chosen.time) / crowded_time +
          (events[i].position - chosen.position).length() / (crowded_place * model_size);
      if (events[i].kind == chosen.kind) claims[i] *= 1 - 0.9 / (1 + apart * apart);
    }
    claims[best] = -1;
  }
  std::ranges::stable_sort(kept, {}, &Event::time);
  return kept;
}

}  // namespace vatbake::sim
