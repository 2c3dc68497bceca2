// The gap between two hulls, or the depth of their overlap, and its direction.
#pragma once

#include <LinearMath/btTransform.h>

#include <array>

#include "sim/rigid/collision/shapes.h"

namespace vatbake::sim {

/// Everything about a pair is worked out in b's space.
struct HullPair {
  const Hull& a;
  const Hull& b;
  const btTransform& a_to_b;
};

/// Kept from step to step, as the last answer is nearly always the next.
struct Separation {
  btVector3 axis{0, 0, 0};  // unit length, from b to a; zero before the first query
  float gap = 0;            // along the axis; negative in overlap
  btVector3 on_b{0, 0, 0};  // the nearest or deepest point

  int corners = 0;  // of the last simplex, as pairs of vertex indices
  std::array<std::array<int, 2>, 3> simplex{};
};

/// Once the gap is known to exceed `enough` this stops, with `gap` a lower bound and `on_b` stale.
/// In overlap it finds the least depth near the last axis, which keeps contacts from flipping.
void update_separation(const HullPair& pair, float enough, Separation& separation);

}  // namespace vatbake::sim
