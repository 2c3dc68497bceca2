// Frees each held piece that no longer has a path of held pieces to the ground or to a pin.
#pragma once

#include "sim/collapse/force.h"

namespace vatbake::sim {

struct SupportSettings {
  bool is_needed = false;
};

[[nodiscard]] Settings settings_of(SupportSettings& support);
[[nodiscard]] std::unique_ptr<Force> make_force(const SupportSettings& support, const Setup& setup,
                                                Notes& notes);

}  // namespace vatbake::sim
