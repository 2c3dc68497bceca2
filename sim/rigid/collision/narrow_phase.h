// Runs every pair's test, on all threads, and hands Bullet the manifolds in a fixed order.
#pragma once

#include <BulletCollision/CollisionDispatch/btCollisionDispatcher.h>

#include "sim/rigid/collision/tolerances.h"

namespace vatbake::sim {

class NarrowPhase : public btCollisionDispatcher {
 public:
  using btCollisionDispatcher::btCollisionDispatcher;

  float unmoved = tolerance::unmoved;

  void dispatchAllCollisionPairs(btOverlappingPairCache* cache, const btDispatcherInfo& info,
                                 btDispatcher* dispatcher) override;

  // Bullet's pools take no lock in Debian's build, so pair tests come from the heap.
  void* allocateCollisionAlgorithm(int size) override {
    return operator new(static_cast<size_t>(size));
  }
  void freeCollisionAlgorithm(void* algorithm) override { operator delete(algorithm); }
};

}  // namespace vatbake::sim
