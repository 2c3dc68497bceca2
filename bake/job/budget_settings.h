// The keys that set a budget.
#pragma once

#include "bake/format/budget.h"
#include "sim/settings/setting.h"

namespace vatbake::bake {

/// Those that a mesh with no textures can break.
[[nodiscard]] Settings mesh_budget_settings(Budget& budget);
[[nodiscard]] Settings budget_settings(Budget& budget);

}  // namespace vatbake::bake
