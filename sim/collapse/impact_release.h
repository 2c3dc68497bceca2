// Frees a held piece that is hit fast enough.
#pragma once

#include "sim/collapse/force.h"

namespace vatbake::sim {

struct ImpactReleaseSettings {
  std::optional<double> speed;  // m/s
};

[[nodiscard]] Settings settings_of(ImpactReleaseSettings& release);
[[nodiscard]] std::unique_ptr<Force> make_force(const ImpactReleaseSettings& release,
                                                const Setup& setup, Notes& notes);

}  // namespace vatbake::sim
