// How a collapse ends, and what a game is told of it.
#pragma once

#include "sim/rigid/collapse.h"

namespace vatbake::sim {

enum class Debris { stay, settle, sink, shrink };

struct EndingSettings {
  bool fits = false;
  Debris debris = Debris::stay;
  double duration = 1;  // s, at the end of the clip
  bool trims = false;
};

[[nodiscard]] double top_of(const Body& body, const Placement& placement);

/// Whether each piece is out of sight or all but still in the last frame so far.
[[nodiscard]] bool has_died_down(const Collapse& collapse, const EndingSettings& ending,
                                 const Motion& motion);

/// Stretches or squeezes all of it, events too, into the first `frames` of `total`. The rest hold.
void retime(Outcome& outcome, size_t frames, size_t total);

/// Brings the freed pieces to a stop, below the ground or to nothing, as the clip ends.
void clear_debris(const Collapse& collapse, const EndingSettings& ending, Outcome& outcome);

/// Drops the frames at the end in which nothing that can be seen moves.
void trim(const Collapse& collapse, Outcome& outcome);

/// At most `count`, strong ones first but spread over time and place. Strengths are scaled to a
/// largest of 1 for each kind, and they come in order of time.
[[nodiscard]] std::vector<Event> thinned(std::vector<Event> events, size_t count,
                                         double model_size);

}  // namespace vatbake::sim
