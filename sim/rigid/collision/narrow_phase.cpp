#include "sim/rigid/collision/narrow_phase.h"

#include <algorithm>
#include <utility>

#include "sim/core/parallel.h"
#include "sim/rigid/collision/tolerances.h"

namespace vatbake::sim {
namespace {

constexpr size_t bodies_a_run = 16;

}  // namespace

void NarrowPhase::add(const BroadPhase::Pair& pair, size_t bodies) {
  pairs_.resize(bodies);
  pairs_[pair[0]].emplace_back(pair[1]);  // `update_body` puts it in its place
}

void NarrowPhase::update(std::span<const BodyView> views, const PairRules& rules) {
  touches_.resize((pairs_.size() + bodies_a_run - 1) / bodies_a_run);
  parallel_for(touches_.size(), 1, [&](size_t run) {
    touches_[run].clear();
    for (size_t i = run * bodies_a_run; i < std::min((run + 1) * bodies_a_run, pairs_.size()); ++i)
      update_body(static_cast<uint32_t>(i), views, rules, touches_[run]);
  });
}

void NarrowPhase::update_body(uint32_t index, std::span<const BodyView> views,
                              const PairRules& rules, std::vector<Touch>& touches) {
  std::vector<PairTest>& pairs = pairs_[index];
  const BodyView& a = views[index];
  for (auto added = std::ranges::find_if(pairs, &PairTest::is_new); added != pairs.end(); ++added)
    std::rotate(
        std::ranges::upper_bound(pairs.begin(), added, added->other(), {}, &PairTest::other), added,
        added + 1);

  // A pair that had not quite parted may have been found again.
  uint32_t last = index;
  std::erase_if(pairs, [&](const PairTest& pair) {
    const BodyView& b = views[pair.other()];
    return std::exchange(last, pair.other()) == pair.other() || a.carrier == b.carrier ||
           gap_between(a.low, a.high, b.low, b.high) > tolerance::near;
  });
  for (PairTest& pair : pairs) {
    const BodyView& b = views[pair.other()];
    if (!a.is_moving && !b.is_moving) continue;
    for (PairTest::Link& link : pair.update(a, b, rules)) {
      if (link.manifold.count == 0) continue;
      touches.push_back(
          {&link.manifold,
           {index, pair.other()},
           {a.is_moving ? a.carrier : ground_index, b.is_moving ? b.carrier : ground_index},
           static_cast<uint8_t>(link.manifold.count),
           link.manifold.is_busy,
           a.is_collider || b.is_collider});
    }
  }
}

}  // namespace vatbake::sim
