// What happens to a collapse's motion afterwards: retiming it, and clearing the debris away.
#pragma once

#include "sim/collapse/outcome.h"
#include "sim/core/notes.h"
#include "sim/scene/body.h"
#include "sim/settings/setting.h"

namespace vatbake::sim {

enum class Debris { stay, settle, sink, shrink };

struct EndingSettings {
  bool fits = false;
  Debris debris = Debris::stay;
  double duration = 1;  // s, at the end of the clip
  bool trims = false;
};

[[nodiscard]] Settings settings_of(EndingSettings& ending);

/// The height of a body's highest point, in metres.
[[nodiscard]] double top_of(const Body& body, const Placement& placement);

/// The speed, in piece sizes a second, at which a fitted collapse is over. None if it is not
/// fitted.
[[nodiscard]] std::optional<double> calm_speed(const EndingSettings& ending);

/// Whether each piece has been out of sight, or slower than that, in the last few frames.
[[nodiscard]] bool has_died_down(std::span<const Body> bodies, const Outcome& outcome,
                                 double speed);

/// Stretches or squeezes all of it, events too, into `frames`, leaving time to clear the debris.
void fit(const EndingSettings& ending, size_t frames, Outcome& outcome, Notes& notes);

/// Brings the freed pieces to a stop, below the ground or to nothing, as the clip ends. The bodies
/// are those of the columns from `first` on.
void clear_debris(std::span<const Body> bodies, size_t first, const EndingSettings& ending,
                  Outcome& outcome);

/// Drops the frames at the end in which nothing that can be seen moves.
void trim(std::span<const Body> bodies, Outcome& outcome);

}  // namespace vatbake::sim
