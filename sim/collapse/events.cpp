#include "sim/collapse/events.h"

#include <algorithm>
#include <numeric>

#include "sim/collapse/moments.h"
#include "sim/settings/codecs.h"

namespace vatbake::sim {
namespace {

constexpr double audible = 0.3;         // of √(g · the median piece's size)
constexpr double crowded_time = 0.25;   // s
constexpr double crowded_place = 0.3;   // of the model's size
constexpr double trail_interval = 0.1;  // s

double audible_speed(double piece_size) {
  return audible * std::sqrt(earth_gravity * piece_size);
}

double mass_in(const Building& building, size_t piece) {
  return building.bodies[piece].mass.volume * building.substances[piece].density;
}

std::vector<Event> cracks_in(const Outcome& outcome, const Building& building) {
  const Motion& motion = outcome.motion;
  const double size = typical_size(building.bodies);
  std::vector<Event> cracks;
  for (const Bond& bond : building.bonds) {
    const std::optional<size_t> frame = parting_frame(motion, bond, size);
    if (!frame) continue;
    const Vec3 point = point_at(motion, bond.pieces[0], *frame, bond.center);
    if (point.y > outcome.backdrop.ground_level.value())
      cracks.push_back({EventKind::crack, (static_cast<double>(*frame) - 0.5) / motion.fps, point,
                        bond.area, bond.pieces[0]});
  }
  return cracks;
}

/// Along the quick part of the path of each of the largest pieces, as far as `count` goes.
std::vector<Event> trails_in(const Outcome& outcome, const Building& building, size_t count) {
  const Motion& motion = outcome.motion;
  const auto stride = static_cast<size_t>(std::max(std::lround(trail_interval * motion.fps), 1L));
  const double least_speed =
      std::sqrt(outcome.backdrop.gravity.value() * typical_size(building.bodies));
  std::vector<size_t> pieces(building.bodies.size());
  std::iota(pieces.begin(), pieces.end(), 0);
  std::ranges::stable_sort(pieces, std::greater(),
                           [&](size_t i) { return building.bodies[i].mass.volume; });
  std::vector<Event> trails;
  for (const size_t piece : pieces) {
    const Vec3& center = building.bodies[piece].mass.center;
    for (size_t frame = stride; frame < motion.frames && trails.size() < count; frame += stride) {
      const double speed = velocity_at(motion, piece, frame, center).length();
      const Vec3 point = point_at(motion, piece, frame, center);
      if (speed > least_speed && point.y > outcome.backdrop.ground_level.value() &&
          motion.at(piece, frame).scale > 0.5F)
        trails.push_back({EventKind::trail, static_cast<double>(frame) / motion.fps, point,
                          speed * mass_in(building, piece), piece});
    }
  }
  return trails;
}

void scale_strengths(std::span<Event> events) {
  std::array<double, event_kind_names.size()> strongest{};
  for (const Event& event : events) {
    double& most = strongest.at(static_cast<size_t>(event.kind));
    most = std::max(most, event.strength);
  }
  for (Event& event : events) event.strength /= strongest.at(static_cast<size_t>(event.kind));
}

std::vector<Event> thinned(std::span<const Event> events, size_t count, double model_size) {
  std::vector<double> claims;
  for (const Event& event : events) claims.push_back(event.strength);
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
  return kept;
}

}  // namespace

Settings settings_of(EventSettings& events) {
  using namespace codec;
  return {
      {"events.count", events.count, whole<size_t>(0, 10'000),
       "Lists up to this many events, for the game's dust and sound. The preview and the three.js "
       "and Godot kits show dust from them."},
      {"events.kinds", events.kinds,
       comma_list_of(choice<EventKind>({event_kind_names.begin(), event_kind_names.end()})),
       "What is listed: a release as a piece breaks off, an impact as it lands, a crack as two "
       "pieces part, and a trail ten times a second along the flight of large pieces."},
  };
}

EventRecorder::EventRecorder(const Setup& setup)
    : audible_speed_(audible_speed(setup.piece_size)) {}

void EventRecorder::on_impact(Assembly& assembly, const Impact& impact) {
  const Setup& setup = assembly.setup();
  if (impact.point.y <= setup.ground_level - setup.touching()) return;  // the bowl is out of sight
  std::optional<size_t> lightest;
  for (const BodyId body : impact.bodies) {
    const std::optional<size_t> piece = assembly.piece_of(body);
    if (!piece || assembly.is_held(*piece)) continue;
    if (!lightest || assembly.mass_of(*piece) < assembly.mass_of(*lightest)) lightest = piece;
  }
  if (!lightest) return;
  impacts_.push_back({EventKind::impact, assembly.time(), impact.point,
                      impact.speed * assembly.mass_of(*lightest), *lightest});
}

std::vector<Event> EventRecorder::events(const Assembly& assembly) const {
  std::vector<Event> events;
  for (const auto& [piece, time] : assembly.releases()) {
    events.push_back({EventKind::release, time, assembly.setup().building.bodies[piece].mass.center,
                      assembly.mass_of(piece), piece});
  }
  events.insert(events.end(), impacts_.begin(), impacts_.end());
  return events;
}

std::vector<Event> events_seen_in(const Outcome& outcome, const Building& building) {
  const Motion& motion = outcome.motion;
  std::vector<Event> events;
  for (size_t i = 0; i < building.bodies.size(); ++i) {
    if (const std::optional<size_t> frame = first_move(motion, i))
      events.push_back({EventKind::release,
                        (std::max(static_cast<double>(*frame), 1.0) - 0.999) / motion.fps,
                        building.bodies[i].mass.center, mass_in(building, i), i});
  }
  for (const auto& [frame, piece, jolt] : landings_in(
           motion, building.bodies, outcome.backdrop.ground_level.value(),
           outcome.backdrop.gravity.value(), audible_speed(typical_size(building.bodies)))) {
    std::vector<Vec3> corners;
    for (const Polytope& hull : building.bodies[piece].hulls) {
      for (const Vec3& vertex : hull.vertices)
        corners.push_back(point_at(motion, piece, frame, vertex));
    }
    const Vec3 push = jolt;
    const Vec3 point = *std::ranges::min_element(
        corners, {}, [&](const Vec3& corner) { return corner.dot(push); });
    events.push_back({EventKind::impact, static_cast<double>(frame) / motion.fps, point,
                      jolt.length() * mass_in(building, piece), piece});
  }
  return events;
}

std::vector<Event> chosen_events(const Outcome& outcome, const Building& building,
                                 const EventSettings& settings) {
  if (settings.count == 0) return {};
  const auto is_wanted = [&](EventKind kind) {
    return std::ranges::count(settings.kinds, kind) > 0;
  };
  std::vector<Event> events = outcome.events;
  std::erase_if(events, [&](const Event& event) { return !is_wanted(event.kind); });
  if (is_wanted(EventKind::crack))
    std::ranges::copy(cracks_in(outcome, building), std::back_inserter(events));
  // A trail with gaps in it would not follow its piece, so trails have a share of their own.
  std::vector<Event> trails;
  if (is_wanted(EventKind::trail))
    trails = trails_in(outcome, building, settings.count / settings.kinds.size());
  scale_strengths(events);
  scale_strengths(trails);
  events =
      thinned(events, settings.count - trails.size(), longest_side(bounds_of(building.bodies)));
  events.insert(events.end(), trails.begin(), trails.end());
  std::ranges::stable_sort(events, {}, &Event::time);
  return events;
}

void describe(std::span<Event> events, const Motion& motion, const Building& building) {
  for (Event& event : events) {
    const Body& body = building.bodies[event.piece];
    // What has just broken off has hardly begun to move.
    const bool is_breaking = event.kind == EventKind::release || event.kind == EventKind::crack;
    const auto frame = static_cast<size_t>(event.time * motion.fps + 1e-6) + (is_breaking ? 2 : 0);
    event.velocity =
        velocity_at(motion, event.piece, std::min(frame, motion.frames - 1), body.mass.center);
    event.size = diameter_of(body);
    event.made_of = building.substances[event.piece].made_of;
  }
}

}  // namespace vatbake::sim
