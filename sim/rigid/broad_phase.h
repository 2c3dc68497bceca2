// Finds the pairs whose boxes overlap, by sorting along one axis and sweeping. In a collapse nearly
// everything moves in every step, so a tree would only be rebuilt again and again.
#pragma once

#include <BulletCollision/BroadphaseCollision/btSimpleBroadphase.h>

#include <vector>

namespace vatbake::sim {

class BroadPhase : public btSimpleBroadphase {
 public:
  explicit BroadPhase(int capacity) : btSimpleBroadphase(capacity) {}

  void calculateOverlappingPairs(btDispatcher* dispatcher) override;

 private:
  void drop_parted_pairs(btDispatcher* dispatcher);
  [[nodiscard]] int widest_axis() const;

  std::vector<std::vector<btBroadphaseProxy*>> new_partners_;  // kept for its memory
};

}  // namespace vatbake::sim
