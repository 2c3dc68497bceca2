// Where two hulls touch, or will within the step.
#pragma once

#include "sim/rigid/collision/contacts.h"

namespace vatbake::sim {

struct Manifold {
  struct Point {
    btVector3 on_a;  // each in its own body's space
    btVector3 on_b;
    btVector3 friction;  // the last step's impulse on a, in world space
    float impulse;       // and that along the normal
  };

  btVector3 normal;  // from b to a, in b's space
  uint32_t count = 0;
  float allowance = 0;   // overlap left from the model itself; it may shrink but not grow
  float play = 0;        // overlap that nothing resists
  bool is_busy = false;  // it bore a load in the last step
  std::array<Point, most_contacts> points;
};

/// A manifold, and all that is needed to sort it without reading it.
struct Touch {
  Manifold* manifold = nullptr;
  std::array<uint32_t, 2> bodies{};    // among the views; only the second can be the ground
  std::array<uint32_t, 2> carriers{};  // `ground_index` for one that is still
  uint8_t count = 0;
  bool is_busy = false;
  bool has_collider = false;
};

}  // namespace vatbake::sim
