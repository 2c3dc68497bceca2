// A stage of damage: a clip with blows of its own, which starts where the stage before it ended.
#pragma once

#include "sim/collapse/forces.h"

namespace vatbake::sim {

struct Damage {
  std::string name;
  std::optional<size_t> frames;
  /// Their times count from the start of the stage.
  std::tuple<SweepSettings, RemovalSettings, FellingSettings, BlastSettings, ProjectileSettings>
      blows{SweepSettings{SweepDirection::none}, {}, {}, {}, {}};
};

[[nodiscard]] Settings settings_of(Damage& damage);

/// One for each stage, end to end. A stage with no length of its own has `usual_frames`.
[[nodiscard]] std::vector<ClipRange> clips_of(std::span<const Damage> stages, size_t usual_frames);

}  // namespace vatbake::sim
