// Keeps the pairs, and runs their tests on all threads. Each body has a list of its pairs with
// earlier bodies, so the order of the contacts depends only on which bodies touch.
#pragma once

#include "sim/rigid/collision/broad_phase.h"
#include "sim/rigid/collision/pair_test.h"

namespace vatbake::sim {

class NarrowPhase {
 public:
  /// Takes up the pairs that have begun.
  void add(std::span<const BroadPhase::Finds> finds, size_t bodies);

  /// Drops the pairs that have parted, and tests the others.
  void update(std::span<const BodyView> views, const PairRules& rules);

  /// Those in which something moves, in runs.
  [[nodiscard]] std::span<const std::vector<Touch>> touches() const { return touches_; }

 private:
  /// It loads one of the `coming` pairs with each test, so that memory is busy while the tests run.
  void update_body(uint32_t index, std::span<const BodyView> views, const PairRules& rules,
                   std::span<const PairTest> coming, std::vector<Touch>& touches);

  std::vector<std::vector<PairTest>> pairs_;  // by the later body, in order of the other
  std::vector<std::vector<Touch>> touches_;
};

}  // namespace vatbake::sim
