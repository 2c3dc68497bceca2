// Checks of how a collapse ends: that nothing hangs in the air, and that its rubble matches.
#pragma once

#include "bake/verify/verdict.h"

namespace vatbake::bake {

/// Warns of the pieces in sight that end a clip with no chain of contacts to the ground, to a
/// collider or to a piece that has not moved.
[[nodiscard]] Check check_support(const Bake& bake);

/// Each vertex of the rubble must be one of the last frame's, or the swap would show.
[[nodiscard]] Check check_rubble(const Bake& bake);

}  // namespace vatbake::bake
