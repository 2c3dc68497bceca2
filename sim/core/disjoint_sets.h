// Union-find, for gathering things that are connected.
#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <vector>

namespace vatbake {

class DisjointSets {
 public:
  explicit DisjointSets(size_t count) : parent_(count) {
    std::iota(parent_.begin(), parent_.end(), 0);
  }

  /// The lowest member of the set.
  uint32_t find(uint32_t member) {
    while (parent_[member] != member) {
      parent_[member] = parent_[parent_[member]];
      member = parent_[member];
    }
    return member;
  }

  void join(uint32_t a, uint32_t b) {
    a = find(a);
    b = find(b);
    parent_[std::max(a, b)] = std::min(a, b);
  }

  /// Each set's members, all in rising order.
  std::vector<std::vector<uint32_t>> sets() {
    std::vector<std::vector<uint32_t>> all;
    std::vector<size_t> set_of(parent_.size());
    for (uint32_t member = 0; member < parent_.size(); ++member) {
      if (find(member) == member) {
        set_of[member] = all.size();
        all.emplace_back();
      }
      all[set_of[find(member)]].push_back(member);
    }
    return all;
  }

 private:
  std::vector<uint32_t> parent_;
};

}  // namespace vatbake
