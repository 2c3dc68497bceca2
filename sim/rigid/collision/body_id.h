// Names a body of the rigid world.
#pragma once

#include "sim/core/id.h"

namespace vatbake::sim {

using BodyId = Id<struct BodyTag>;

inline constexpr BodyId ground_body(BodyId::none - 1);

}  // namespace vatbake::sim
