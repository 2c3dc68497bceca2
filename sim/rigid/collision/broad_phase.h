// Finds the pairs whose boxes overlap, by sorting along one axis and sweeping. In a collapse nearly
// everything moves in every step, so a tree would only be rebuilt again and again.
#pragma once

#include <BulletCollision/BroadphaseCollision/btBroadphaseInterface.h>
#include <BulletCollision/BroadphaseCollision/btOverlappingPairCache.h>

#include <deque>
#include <vector>

#include "sim/rigid/collision/boxes.h"

namespace vatbake::sim {

class BroadPhase : public btBroadphaseInterface {
 public:
  btBroadphaseProxy* createProxy(const btVector3& low, const btVector3& high, int shape_type,
                                 void* body, int group, int mask,
                                 btDispatcher* dispatcher) override;
  void setAabb(btBroadphaseProxy* proxy, const btVector3& low, const btVector3& high,
               btDispatcher* dispatcher) override;
  void getAabb(btBroadphaseProxy* proxy, btVector3& low, btVector3& high) const override;
  void calculateOverlappingPairs(btDispatcher* dispatcher) override;
  btOverlappingPairCache* getOverlappingPairCache() override { return &pairs_; }
  [[nodiscard]] const btOverlappingPairCache* getOverlappingPairCache() const override {
    return &pairs_;
  }

  // Bodies last as long as the world does, and nothing casts rays or asks for its extent.
  void destroyProxy(btBroadphaseProxy* /*proxy*/, btDispatcher* /*dispatcher*/) override {}
  void rayTest(const btVector3& /*from*/, const btVector3& /*to*/, btBroadphaseRayCallback& /*hit*/,
               const btVector3& /*low*/, const btVector3& /*high*/) override {}
  void aabbTest(const btVector3& /*low*/, const btVector3& /*high*/,
                btBroadphaseAabbCallback& /*hit*/) override {}
  void getBroadphaseAabb(btVector3& /*low*/, btVector3& /*high*/) const override {}
  void printStats() override {}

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

  std::deque<btBroadphaseProxy> proxies_;  // by handle; bodies point at them
  btHashedOverlappingPairCache pairs_;
  std::vector<Extent> now_;  // by handle
  std::vector<Extent> before_;
  std::vector<Start> order_;
  SortedBoxes boxes_;  // in that order, with the sweep's axis first
  std::vector<std::vector<btBroadphaseProxy*>> new_partners_;  // kept for its memory
};

}  // namespace vatbake::sim
