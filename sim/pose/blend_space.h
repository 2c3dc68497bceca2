// How much each sample of a blend space counts at a point.
#pragma once

#include "sim/geometry/math.h"

namespace vatbake::sim {

/// The weights sum to 1, are continuous, and give a sample all of it at its own point. On a full
/// grid they are bilinear. Otherwise they are gradient bands (Johansen, 2009), which on a line are
/// linear. No two points may be the same.
[[nodiscard]] std::vector<double> blend_weights(std::span<const Vec2> points, const Vec2& at);

}  // namespace vatbake::sim
