// Finds the pairs whose boxes overlap, by sorting along one axis and sweeping. In a collapse nearly
// everything moves in every step, so a tree would only be rebuilt again and again. A wide scene is
// swept in strips, or each box would be tested against a whole slice of it.
#pragma once

#include <BulletCollision/BroadphaseCollision/btBroadphaseInterface.h>
#include <BulletCollision/BroadphaseCollision/btOverlappingPairCache.h>

#include <deque>
#include <vector>

#include "sim/rigid/collision/body_view.h"
#include "sim/rigid/collision/boxes.h"

namespace vatbake::sim {

class BroadPhase : public btBroadphaseInterface {
 public:
  using Pair = std::array<uint32_t, 2>;  // the higher index first

  /// What the last search found among one run of boxes.
  struct Finds {
    std::vector<Pair> begun;          // that did not overlap before, or did not need to be tested
    std::vector<uint32_t> disturbed;  // drowsy bodies that a lively one is near
  };

  std::vector<BodyView> views;  // in the order in which Bullet was given their bodies
  std::vector<Finds> finds;

  btBroadphaseProxy* createProxy(const btVector3& low, const btVector3& high, int shape_type,
                                 void* body, int group, int mask,
                                 btDispatcher* dispatcher) override;
  void setAabb(btBroadphaseProxy* proxy, const btVector3& low, const btVector3& high,
               btDispatcher* dispatcher) override;
  void getAabb(btBroadphaseProxy* proxy, btVector3& low, btVector3& high) const override;
  void calculateOverlappingPairs(btDispatcher* dispatcher) override;

  // The narrow phase keeps the pairs, as Bullet's one table of them could not be shared by threads.
  btOverlappingPairCache* getOverlappingPairCache() override { return &no_pairs_; }
  [[nodiscard]] const btOverlappingPairCache* getOverlappingPairCache() const override {
    return &no_pairs_;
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
    uint32_t carrier = ground_index;
    bool is_lively = false;
    bool is_drowsy = false;
    uint8_t first_strip = 0;
    uint8_t last_strip = 0;
  };

  struct Start {
    float at;  // along the sweep
    uint32_t body;
  };

  /// The boxes that reach into one strip, in order along the sweep.
  struct Strip {
    std::vector<uint32_t> bodies;
    SortedBoxes boxes;  // with the sweep's axis first
  };

  /// Which way the sweep goes, and how the strips divide the next widest axis.
  struct Layout {
    int along = 0;
    int across = 1;
    float start = 0;
    size_t strips = 1;

    [[nodiscard]] size_t strip_of(const btVector3& point) const;
  };

  void sort_boxes();
  void fill_strip(size_t index);
  void search_from(size_t strip, size_t box, Finds& found) const;
  [[nodiscard]] Layout best_layout() const;

  std::deque<btBroadphaseProxy> proxies_;  // bodies point at them
  btNullPairCache no_pairs_;
  std::vector<Extent> now_;  // by body
  std::vector<Extent> before_;
  std::vector<Start> order_;
  Layout layout_;
  std::vector<Strip> strips_;
};

}  // namespace vatbake::sim
