// What a game is told of a collapse: when pieces break off, and when they land.
#pragma once

#include "sim/collapse/force.h"
#include "sim/scene/event.h"

namespace vatbake::sim {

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

/// At most `count`, strong ones first but spread over time and place. Strengths are scaled to a
/// largest of 1 for each kind, and they come in order of time.
[[nodiscard]] std::vector<Event> thinned(std::vector<Event> events, size_t count,
                                         double model_size);

}  // namespace vatbake::sim
