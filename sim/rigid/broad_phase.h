// Finds the pairs whose boxes overlap, by sorting along one axis and sweeping. In a collapse nearly
// everything moves in every step, so a tree would only be rebuilt again and again.
#pragma once

#include <BulletCollision/BroadphaseCollision/btSimpleBroadphase.h>

#include <vector>

#include "sim/rigid/boxes.h"

namespace vatbake::sim {

class BroadPhase : public btSimpleBroadphase {
 public:
  explicit BroadPhase(int capacity) : btSimpleBroadphase(capacity) {}

  void calculateOverlappingPairs(btDispatcher* dispatcher) override;

 private:
  struct Extent {
    btVector3 low{0, 0, 0};
    btVector3 high{0, 0, 0};
    bool is_moving = false;

    [[nodiscard]] bool pairs_with(const Extent& other) const;
  };

  struct Start {
    float at;  // along the sweep
    size_t handle;
  };

  void sort_boxes();
  void drop_parted_pairs(btDispatcher* dispatcher);
  [[nodiscard]] int widest_axis() const;

  std::vector<Extent> now_;  // by handle
  std::vector<Extent> before_;
  std::vector<Start> order_;
  SortedBoxes boxes_;  // in that order, with the sweep's axis first
  std::vector<std::vector<btBroadphaseProxy*>> new_partners_;  // kept for its memory
};

}  // namespace vatbake::sim
