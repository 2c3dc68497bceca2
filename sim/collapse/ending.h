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

/// Whether time could stop at that frame, as no piece in sight is in the air or moves quickly.
[[nodiscard]] bool has_landed(std::span<const Body> bodies, const Outcome& outcome, size_t frame);

/// Makes it as long as the clips, one for each stage. In each, time slows to a stop at a moment
/// when all has landed. If that comes after the clip's end, time first speeds up to reach it.
void settle(std::span<const Body> bodies, std::span<const Body> chips, const EndingSettings& ending,
            std::span<const ClipRange> clips, Outcome& outcome, Notes& notes);

/// Stretches or squeezes all of it, events too, into `frames`, leaving time to clear the debris.
void fit(const EndingSettings& ending, size_t frames, Outcome& outcome, Notes& notes);

/// Takes the freed pieces below the ground, or shrinks them, as the clip ends. The bodies
/// are those of the columns from `first` on.
void clear_debris(std::span<const Body> bodies, size_t first, const EndingSettings& ending,
                  Outcome& outcome);

/// Drops the frames at the end in which nothing that can be seen moves.
void trim(std::span<const Body> bodies, Outcome& outcome);

}  // namespace vatbake::sim
