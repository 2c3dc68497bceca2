// What a game is told of a collapse: when pieces break off, crack apart, fly and land.
#pragma once

#include "sim/collapse/force.h"
#include "sim/collapse/outcome.h"

namespace vatbake::sim {

struct EventSettings {
  size_t count = 0;
  std::vector<EventKind> kinds{EventKind::release, EventKind::impact};
};

[[nodiscard]] Settings settings_of(EventSettings& events);

/// Listens to the loop as a force does, and changes nothing.
class EventRecorder : public Force {
 public:
  explicit EventRecorder(const Setup& setup);

  [[nodiscard]] std::optional<double> least_impact() const override { return audible_speed_; }
  void on_impact(Assembly& assembly, const Impact& impact) override;

  /// Every release so far, and then every impact.
  [[nodiscard]] std::vector<Event> events(const Assembly& assembly) const;

 private:
  double audible_speed_;  // m/s
  std::vector<Event> impacts_;
};

/// The releases and impacts that a motion shows, for one that no recorder has heard.
[[nodiscard]] std::vector<Event> events_seen_in(const Outcome& outcome, const Building& building);

/// From the outcome's releases and impacts, and its cracks and trails: strong ones first, but
/// spread over time and place. Strengths are scaled to a largest of 1 for each kind, and they come
/// in order of time.
[[nodiscard]] std::vector<Event> chosen_events(const Outcome& outcome, const Building& building,
                                               const EventSettings& settings);

/// Gives each its piece's velocity, size and material.
void describe(std::span<Event> events, const Motion& motion, const Building& building);

}  // namespace vatbake::sim
