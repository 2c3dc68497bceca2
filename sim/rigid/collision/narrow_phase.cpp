#include "sim/rigid/collision/narrow_phase.h"

#include <algorithm>
#include <utility>

#include "sim/core/parallel.h"
#include "sim/rigid/collision/prefetch.h"
#include "sim/rigid/collision/tolerances.h"

namespace vatbake::sim {
namespace {

constexpr size_t bodies_a_run = 16;
constexpr size_t shares = 4;  // of the bodies, when pairs are added

HWY_INLINE void prefetch_faces(const Hull& hull) {
  prefetch(hull.normals.lanes());
  prefetch(std::span(hull.face_starts));
  prefetch(std::span(hull.corners));
}

/// Puts a body's new pairs in their places, and drops those that have parted.
void tidy_pairs(uint32_t index, std::span<const BodyView> views, std::vector<PairTest>& pairs) {
  for (const PairTest& pair : pairs) prefetch(views.subspan(pair.other(), 1));
  for (auto added = std::ranges::find_if(pairs, &PairTest::is_new); added != pairs.end(); ++added)
    std::rotate(
        std::ranges::upper_bound(pairs.begin(), added, added->other(), {}, &PairTest::other), added,
        added + 1);

  // A pair that had not quite parted may have been found again.
  const BodyView& a = views[index];
  uint32_t last = index;
  std::erase_if(pairs, [&](const PairTest& pair) {
    const BodyView& b = views[pair.other()];
    return std::exchange(last, pair.other()) == pair.other() || a.carrier == b.carrier ||
           gap_between(a.low, a.high, b.low, b.high) > tolerance::near;
  });
}

}  // namespace

void NarrowPhase::add(std::span<const BroadPhase::Finds> finds, size_t bodies) {
  pairs_.resize(bodies);
  // Each thread reads all of them, and takes those of its own bodies.
  parallel_for(shares, bodies < 512 ? shares : 1, [&](size_t share) {
    for (const BroadPhase::Finds& found : finds) {
      for (const auto& [later, earlier] : found.begun) {
        if (later >= bodies * share / shares && later < bodies * (share + 1) / shares)
          pairs_[later].emplace_back(earlier);  // `tidy_pairs` puts it in its place
      }
    }
  });
}

void NarrowPhase::update(std::span<const BodyView> views, const PairRules& rules) {
  touches_.resize((pairs_.size() + bodies_a_run - 1) / bodies_a_run);
  parallel_for(touches_.size(), 1, [&](size_t run) {
    touches_[run].clear();
    const size_t end = std::min((run + 1) * bodies_a_run, pairs_.size());
    for (size_t i = run * bodies_a_run; i < end; ++i) {
      if (i + 2 < end) prefetch(std::span(pairs_[i + 2]));
      if (views[i].is_moving) prefetch_shapes(views, i);
      // Past the end of the run, the pairs may be another thread's.
      const bool looks_ahead = i + 1 < end && views[i + 1].is_moving;
      update_body(static_cast<uint32_t>(i), views, rules,
                  looks_ahead ? pairs_[i + 1] : std::span<const PairTest>(), touches_[run]);
    }
  });
}

// Most of a test is small vector maths, which the compiler would otherwise leave as calls.
[[gnu::flatten]] void NarrowPhase::update_body(uint32_t index, std::span<const BodyView> views,
                                               const PairRules& rules,
                                               std::span<const PairTest> coming,
                                               std::vector<Touch>& touches) {
  std::vector<PairTest>& pairs = pairs_[index];
  const BodyView& a = views[index];
  if (a.is_moving && a.shape != nullptr) prefetch_faces(a.shape->hulls[0]);
  tidy_pairs(index, views, pairs);
  for (PairTest& pair : pairs) {
    if (!coming.empty()) {
      coming[0].look_ahead(views);
      coming = coming.subspan(1);
    }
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
  for (const PairTest& pair : coming) pair.look_ahead(views);
}

}  // namespace vatbake::sim
