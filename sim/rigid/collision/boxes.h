// Boxes laid out side by side, so that one can be tested against many at once.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace vatbake::sim {

/// In order of `low[0]`. Each list ends in `padding` spare values, so that whole vectors can be
/// read.
struct SortedBoxes {
  static constexpr size_t padding = 8;

  std::array<std::vector<float>, 3> low;
  std::array<std::vector<float>, 3> high;
};

/// Replaces `found` with the boxes after `box` that overlap it, in order.
void find_overlaps(const SortedBoxes& boxes, size_t box, std::vector<uint32_t>& found);

}  // namespace vatbake::sim
