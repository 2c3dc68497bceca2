#include "sim/rigid/collision/broad_phase.h"

#include <algorithm>

#include "sim/core/parallel.h"

namespace vatbake::sim {
namespace {

constexpr size_t boxes_a_run = 64;
constexpr float strip_width = 3;       // in the median piece's diameters
constexpr size_t boxes_a_strip = 500;  // at the least
constexpr size_t most_strips = 32;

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
  std::vector<std::pair<size_t, size_t>> runs;  // each is a strip, and its first box there
  for (size_t strip = 0; strip < layout_.strips; ++strip) {
    for (size_t box = 0; box < strips_[strip].bodies.size(); box += boxes_a_run)
      runs.emplace_back(strip, box);
  }
  finds.resize(runs.size());
  parallel_for(runs.size(), 1, [&](size_t run) {
    finds[run].begun.clear();
    finds[run].disturbed.clear();
    const auto [strip, first] = runs[run];
    for (size_t box = first; box < std::min(first + boxes_a_run, strips_[strip].bodies.size());
         ++box)
      search_from(strip, box, finds[run]);
  });
}

void BroadPhase::search_from(size_t strip, size_t box, Finds& found) const {
  thread_local std::vector<uint32_t> overlaps;
  const auto& [bodies, boxes] = strips_[strip];
  find_overlaps(boxes, box, overlaps);
  const uint32_t a = bodies[box];
  for (const uint32_t later : overlaps) {
    const uint32_t b = bodies[later];
    // Two that share several strips are paired in the first.
    if (now_[a].carrier == now_[b].carrier ||
        std::max(now_[a].first_strip, now_[b].first_strip) != strip)
      continue;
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
  layout_ = best_layout();
  before_.swap(now_);
  before_.resize(count, {{1, 1, 1}, {-BT_LARGE_FLOAT, 0, 0}});
  now_.resize(count);
  parallel_for(count, 512, [&](size_t i) {
    const BodyView& view = views[i];
    now_[i] = {view.low,
               view.high,
               view.carrier,
               view.is_lively,
               view.is_drowsy,
               static_cast<uint8_t>(layout_.strip_of(view.low)),
               static_cast<uint8_t>(layout_.strip_of(view.high))};
  });
  for (Start& start : order_) start.at = now_[start.body].low[layout_.along];
  std::ranges::stable_sort(order_, {}, &Start::at);
  strips_.resize(std::max(strips_.size(), layout_.strips));
  parallel_for(layout_.strips, 1, [&](size_t strip) { fill_strip(strip); });
}

void BroadPhase::fill_strip(size_t index) {
  auto& [bodies, boxes] = strips_[index];
  bodies.clear();
  for (const auto& [at, body] : order_) {
    if (now_[body].first_strip <= index && index <= now_[body].last_strip) bodies.push_back(body);
  }
  for (size_t axis = 0; axis < 3; ++axis) {
    const int own = (layout_.along + static_cast<int>(axis)) % 3;
    boxes.low[axis].resize(bodies.size() + SortedBoxes::padding);
    boxes.high[axis].resize(bodies.size() + SortedBoxes::padding);
    for (size_t i = 0; i < bodies.size(); ++i) {
      boxes.low[axis][i] = now_[bodies[i]].low[own];
      boxes.high[axis][i] = now_[bodies[i]].high[own];
    }
  }
}

size_t BroadPhase::Layout::strip_of(const btVector3& point) const {
  const float place = (point[across] - start) * (1 / strip_width);
  return place > 0 ? static_cast<size_t>(std::min(place, static_cast<float>(strips - 1))) : 0;
}

/// It goes by the last step's boxes. Any layout finds the same pairs.
BroadPhase::Layout BroadPhase::best_layout() const {
  if (now_.empty()) return {};
  Vec3 mean(0);
  Vec3 squares(0);
  const double share = 1 / static_cast<double>(now_.size());
  for (const Extent& extent : now_) {
    const Vec3 middle = from_bullet(extent.low + extent.high) / 2;
    mean += middle * share;
    squares += middle * middle * share;
  }
  btVector3 variance = to_bullet(squares - mean * mean);
  Layout layout{variance.maxAxis()};
  variance[layout.along] = -1;
  layout.across = variance.maxAxis();
  const float width = std::sqrt(12 * variance[layout.across]);  // if they are spread evenly
  const size_t most = std::min(now_.size() / boxes_a_strip, most_strips);
  while (layout.strips < most && static_cast<float>(layout.strips + 1) * strip_width < width)
    ++layout.strips;
  layout.start =
      static_cast<float>(mean[layout.across]) - static_cast<float>(layout.strips) * strip_width / 2;
  return layout;
}

}  // namespace vatbake::sim
