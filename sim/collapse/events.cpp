#include "sim/collapse/events.h"

#include <algorithm>

namespace vatbake::sim {
namespace {

constexpr double audible = 0.3;        // of √(g · the median piece's size)
constexpr double crowded_time = 0.25;  // s
constexpr double crowded_place = 0.3;  // of the model's size

}  // namespace

EventRecorder::EventRecorder(const Setup& setup)
    : audible_speed_(audible * std::sqrt(earth_gravity * setup.piece_size)) {}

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
