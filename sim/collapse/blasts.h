// Frees and throws the pieces that each blast reaches.
#pragma once

#include "sim/collapse/force.h"
#include "sim/fields/blast.h"

namespace vatbake::sim {

struct BlastSettings {
  std::vector<Blast> blasts;
};

[[nodiscard]] Settings settings_of(BlastSettings& settings);
[[nodiscard]] std::unique_ptr<Force> make_force(const BlastSettings& settings, const Setup& setup,
                                                Notes& notes);

}  // namespace vatbake::sim
