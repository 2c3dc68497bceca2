// Ways to send a piece off on another path.
#pragma once

#include "sim/core/random.h"
#include "sim/revise/replay.h"

namespace vatbake::sim {

/// Sends it a little to one side, with another spin. `size` is the piece's, in metres.
[[nodiscard]] RunUp nudged(RunUp run_up, double size, double gravity, Random& random);

struct ThrowAim {
  Vec3 offset{0};     // m, that its centre is to have moved by as it lands
  double loft = 1;    // more than 1 is a higher, slower arc
  size_t latest = 0;  // the frame by which it must land
};

/// Goes on from the run-up on a falling arc. The push that bends it toward the aim is spread over
/// the first part of the flight, as if its neighbours had shoved it.
[[nodiscard]] RunUp aimed(RunUp run_up, const ThrowAim& aim, double gravity, double fps);

}  // namespace vatbake::sim
