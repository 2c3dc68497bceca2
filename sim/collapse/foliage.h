// Makes each clump of leaves ride on its branch, until one of them lands.
#pragma once

#include "sim/collapse/force.h"

namespace vatbake::sim {

/// It has no settings of its own: it acts on the pieces that are soft.
struct FoliageRiding {};

[[nodiscard]] Settings settings_of(FoliageRiding& riding);
[[nodiscard]] std::unique_ptr<Force> make_force(const FoliageRiding& riding, const Setup& setup,
                                                Notes& notes);

}  // namespace vatbake::sim
