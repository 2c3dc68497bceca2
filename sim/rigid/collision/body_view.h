// What collision needs to know of a body in one step. A Bullet body spreads this over a dozen
// cache lines, and each is read once for every neighbour.
#pragma once

#include "sim/rigid/collision/prefetch.h"
#include "sim/rigid/collision/shapes.h"

namespace vatbake::sim {

struct BodyView {
  btTransform transform = btTransform::getIdentity();
  btVector3 velocity{0, 0, 0};  // of its own centre
  btVector3 spin{0, 0, 0};
  btVector3 low{0, 0, 0};  // the box that holds it throughout the step
  btVector3 high{0, 0, 0};
  const PieceShape* shape = nullptr;  // none for the ground
  float radius = 0;
  // A draft scales `travel` and `swing` down, to make fewer contacts ahead of time.
  float travel = 0;  // how far its centre will go in this step, if nothing stops it
  float swing = 0;   // how much further spin can carry a corner
  float play = 0;    // how far it may slip into what is held or bonded, with no friction
  float friction = 0;
  float bounce = 0;
  float strength = BT_LARGE_FLOAT;  // the most impulse that one contact can put on it in a step
  uint32_t carrier = 0;             // the index of what it moves with: itself, or its section
  bool is_moving = false;           // free and awake, or driven
  bool is_lively = false;           // it has moved of late, and so keeps its neighbours awake
  bool is_drowsy = false;           // free, but it has not
  bool is_loose = false;            // free, and in no section
  bool is_collider = false;
  bool is_soft = false;    // it meets only the ground
  bool is_hidden = false;  // below the ground, where it need not meet others that are

  [[nodiscard]] btVector3 velocity_at(const btVector3& point) const {
    return velocity + spin.cross(point - transform.getOrigin());
  }
};

/// For a loop through the views that is at `index`. A shape's vertices are three pointers away, and
/// each pointer is asked for one turn before it is needed.
HWY_INLINE void prefetch_shapes(std::span<const BodyView> views, size_t index) {
  if (index + 3 >= views.size()) return;
  if (const PieceShape* shape = views[index + 3].shape) hwy::Prefetch(&shape->hulls);
  if (const PieceShape* shape = views[index + 2].shape) prefetch(std::span(shape->hulls).first(1));
  if (const PieceShape* shape = views[index + 1].shape) prefetch(shape->hulls[0].vertices.lanes());
}

/// The ground has this index among the views. As a carrier, it stands for all that is still.
inline constexpr uint32_t ground_index = 0;

/// Along the axis that parts two boxes most; not positive if they overlap.
[[nodiscard]] inline float gap_between(const btVector3& low_a, const btVector3& high_a,
                                       const btVector3& low_b, const btVector3& high_b) {
  const btVector3 above = low_a - high_b;
  const btVector3 below = low_b - high_a;
  return std::max({above.x(), above.y(), above.z(), below.x(), below.y(), below.z()});
}

}  // namespace vatbake::sim
