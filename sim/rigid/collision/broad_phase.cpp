#include "sim/rigid/collision/broad_phase.h"

#include <algorithm>

#include "sim/core/parallel.h"

namespace vatbake::sim {
namespace {

constexpr size_t boxes_a_run = 64;

}  // namespace

btBroadphaseProxy* BroadPhase::createProxy(const btVector3& low, const btVector3& high,
                                           int /*shape_type*/, void* body, int group, int mask,
                                           btDispatcher* /*dispatcher*/) {
  btBroadphaseProxy& proxy = proxies_.emplace_back(low, high, body, group, mask);
  proxy.m_uniqueId = static_cast<int>(views.size());
  order_.push_back({0, static_cast<uint32_t>(views.size())});
  views.push_back({.low = low, .high = high});
  return &proxy;
}

void BroadPhase::setAabb(btBroadphaseProxy* proxy, const btVector3& low, const btVector3& high,
                         btDispatcher* /*dispatcher*/) {
  views[static_cast<size_t>(proxy->m_uniqueId)].low = low;
  views[static_cast<size_t>(proxy->m_uniqueId)].high = high;
}

void BroadPhase::getAabb(btBroadphaseProxy* proxy, btVector3& low, btVector3& high) const {
  low = views[static_cast<size_t>(proxy->m_uniqueId)].low;
  high = views[static_cast<size_t>(proxy->m_uniqueId)].high;
}

void BroadPhase::calculateOverlappingPairs(btDispatcher* /*dispatcher*/) {
  sort_boxes();
  finds.resize((order_.size() + boxes_a_run - 1) / boxes_a_run);
  parallel_for(finds.size(), 1, [&](size_t run) {
    finds[run].begun.clear();
    finds[run].disturbed.clear();
    for (size_t i = run * boxes_a_run; i < std::min((run + 1) * boxes_a_run, order_.size()); ++i)
      search_from(i, finds[run]);
  });
}

void BroadPhase::search_from(size_t box, Finds& found) const {
  thread_local std::vector<uint32_t> overlaps;
  find_overlaps(boxes_, box, overlaps);
  const uint32_t a = order_[box].body;
  for (const uint32_t later : overlaps) {
    const uint32_t b = order_[later].body;
    if (now_[a].carrier == now_[b].carrier) continue;
    if (now_[a].is_lively && now_[b].is_drowsy) found.disturbed.push_back(b);
    if (now_[b].is_lively && now_[a].is_drowsy) found.disturbed.push_back(a);
    // Most pairs were there in the last step, which is far quicker to tell than to look up.
    if (before_[a].carrier == before_[b].carrier ||
        gap_between(before_[a].low, before_[a].high, before_[b].low, before_[b].high) > 0)
      found.begun.push_back({std::max(a, b), std::min(a, b)});
  }
}

void BroadPhase::sort_boxes() {
  const size_t count = views.size();
  before_.swap(now_);
  before_.resize(count, {{1, 1, 1}, {-BT_LARGE_FLOAT, 0, 0}});
  now_.resize(count);
  parallel_for(count, 512, [&](size_t i) {
    const BodyView& view = views[i];
    now_[i] = {view.low, view.high, view.carrier, view.is_lively, view.is_drowsy};
  });
  const int widest = widest_axis();
  for (Start& start : order_) start.at = now_[start.body].low[widest];
  std::ranges::stable_sort(order_, {}, &Start::at);
  parallel_for(3, count < 512 ? 3 : 1, [&](size_t axis) {
    const int along = (widest + static_cast<int>(axis)) % 3;
    boxes_.low[axis].resize(count + SortedBoxes::padding);
    boxes_.high[axis].resize(count + SortedBoxes::padding);
    for (size_t i = 0; i < count; ++i) {
      boxes_.low[axis][i] = now_[order_[i].body].low[along];
      boxes_.high[axis][i] = now_[order_[i].body].high[along];
    }
  });
}

int BroadPhase::widest_axis() const {
  Vec3 sum(0);
  Vec3 squares(0);
  for (const Extent& extent : now_) {
    const Vec3 middle = from_bullet(extent.low + extent.high);
    sum += middle;
    squares += middle * middle;
  }
  return to_bullet(squares - sum * sum / static_cast<double>(now_.size())).maxAxis();
}

}  // namespace vatbake::sim
