// Lets the pieces bear load: bonded ones move as one section, and bonds break when it is too much.
#pragma once

#include "sim/collapse/force.h"
#include "sim/structure/structure.h"

namespace vatbake::sim {

struct StructureSettings {
  bool is_on = false;
  StrengthScales strength;
  std::optional<double> until;  // s, by when sections that have fallen have no strength left
};

[[nodiscard]] Settings settings_of(StructureSettings& structure);
[[nodiscard]] std::unique_ptr<Force> make_force(const StructureSettings& structure,
                                                const Setup& setup, Notes& notes);

}  // namespace vatbake::sim
