// Fells a building as a tree is felled: knocks a wedge out of its base, and tips the rest over that
// way. It is guided at first, as the smallest unevenness in a real hinge would turn it aside.
#pragma once

#include "sim/collapse/force.h"

namespace vatbake::sim {

struct FellingSettings {
  std::optional<double> toward;  // rad, from +x toward +z
  double time = 0;               // s
  std::optional<double> height;  // m above the ground, of the hinge
  double angle = 25 * degree;    // rad, up to which it is guided
};

[[nodiscard]] Settings settings_of(FellingSettings& felling);
[[nodiscard]] std::unique_ptr<Force> make_force(const FellingSettings& felling, const Setup& setup,
                                                Notes& notes);

}  // namespace vatbake::sim
