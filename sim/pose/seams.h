// The gap between a take's last pose and its first, apart from its travel.
#pragma once

#include "sim/pose/take.h"

namespace vatbake::sim {

struct LoopSeam {
  size_t bone = 0;
  double angle = 0;     // rad
  double distance = 0;  // m
};

/// That of the worst bone of the body, if it is wide enough to see.
[[nodiscard]] std::optional<LoopSeam> visible_seam(const Take& take);

/// Spreads each bone's gap over the whole take, so that it ends as it starts. The first pose, the
/// travel, and the speeds at both ends stay as they are.
void close_seams(Take& take);

}  // namespace vatbake::sim
