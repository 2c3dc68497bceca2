#include "sim/rigid/collision/broad_phase.h"

#include <algorithm>
#include <span>

#include "sim/core/parallel.h"
#include "sim/rigid/collision/piece_body.h"
#include "sim/rigid/collision/tolerances.h"

namespace vatbake::sim {
namespace {

/// Along the axis that parts two boxes most; not positive if they overlap.
float gap_between(const btVector3& low_a, const btVector3& high_a, const btVector3& low_b,
                  const btVector3& high_b) {
  const btVector3 above = low_a - high_b;
  const btVector3 below = low_b - high_a;
  return std::max({above.x(), above.y(), above.z(), below.x(), below.y(), below.z()});
}

}  // namespace

btBroadphaseProxy* BroadPhase::createProxy(const btVector3& low, const btVector3& high,
                                           int /*shape_type*/, void* body, int group, int mask,
                                           btDispatcher* /*dispatcher*/) {
  btBroadphaseProxy& proxy = proxies_.emplace_back(low, high, body, group, mask);
  proxy.m_uniqueId = static_cast<int>(proxies_.size());
  return &proxy;
}

void BroadPhase::setAabb(btBroadphaseProxy* proxy, const btVector3& low, const btVector3& high,
                         btDispatcher* /*dispatcher*/) {
  proxy->m_aabbMin = low;
  proxy->m_aabbMax = high;
}

void BroadPhase::getAabb(btBroadphaseProxy* proxy, btVector3& low, btVector3& high) const {
  low = proxy->m_aabbMin;
  high = proxy->m_aabbMax;
}

void BroadPhase::calculateOverlappingPairs(btDispatcher* dispatcher) {
  drop_parted_pairs(dispatcher);
  sort_boxes();
  new_partners_.resize(order_.size());
  parallel_for(order_.size(), 64, [&](size_t i) {
    thread_local std::vector<uint32_t> found;
    find_overlaps(boxes_, i, found);
    new_partners_[i].clear();
    const size_t a = order_[i].handle;
    for (const uint32_t later : found) {
      // Most pairs were there in the last step, which is far quicker to tell than to look up.
      const size_t b = order_[later].handle;
      if ((now_[a].is_moving || now_[b].is_moving) && !before_[a].pairs_with(before_[b]))
        new_partners_[i].push_back(&proxies_[b]);
    }
  });
  for (size_t i = 0; i < order_.size(); ++i) {
    for (btBroadphaseProxy* other : new_partners_[i])
      pairs_.addOverlappingPair(&proxies_[order_[i].handle], other);  // unless it is there
  }
}

bool BroadPhase::Extent::pairs_with(const Extent& other) const {
  return (is_moving || other.is_moving) && gap_between(low, high, other.low, other.high) <= 0;
}

void BroadPhase::sort_boxes() {
  const auto count = proxies_.size();
  const int widest = widest_axis();
  before_.swap(now_);
  before_.resize(count);
  now_.clear();
  order_.clear();
  for (const btBroadphaseProxy& proxy : proxies_) {
    order_.push_back({proxy.m_aabbMin[widest], now_.size()});
    now_.push_back({proxy.m_aabbMin, proxy.m_aabbMax, PieceBody::of(proxy).is_moving()});
  }
  std::ranges::stable_sort(order_, {}, &Start::at);
  for (size_t axis = 0; axis < 3; ++axis) {
    const int along = (widest + static_cast<int>(axis)) % 3;
    boxes_.low[axis].resize(count + SortedBoxes::padding);
    boxes_.high[axis].resize(count + SortedBoxes::padding);
    for (size_t i = 0; i < count; ++i) {
      boxes_.low[axis][i] = now_[order_[i].handle].low[along];
      boxes_.high[axis][i] = now_[order_[i].handle].high[along];
    }
  }
}

void BroadPhase::drop_parted_pairs(btDispatcher* dispatcher) {
  btBroadphasePairArray& pairs = pairs_.getOverlappingPairArray();
  // Backward, as removal moves the last pair into the hole.
  for (int i = pairs.size(); i-- > 0;) {
    btBroadphaseProxy* a = pairs[i].m_pProxy0;
    btBroadphaseProxy* b = pairs[i].m_pProxy1;
    if (gap_between(a->m_aabbMin, a->m_aabbMax, b->m_aabbMin, b->m_aabbMax) > tolerance::near)
      pairs_.removeOverlappingPair(a, b, dispatcher);
  }
}

int BroadPhase::widest_axis() const {
  Vec3 sum(0);
  Vec3 squares(0);
  for (const btBroadphaseProxy& proxy : proxies_) {
    const Vec3 middle = from_bullet(proxy.m_aabbMin + proxy.m_aabbMax);
    sum += middle;
    squares += middle * middle;
  }
  return to_bullet(squares - sum * sum / static_cast<double>(proxies_.size())).maxAxis();
}

}  // namespace vatbake::sim
