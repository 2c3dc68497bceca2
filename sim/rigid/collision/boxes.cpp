#include "sim/rigid/collision/boxes.h"

#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/rigid/collision/boxes.cpp"
#include <hwy/foreach_target.h>  // must come before highway.h
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace vatbake::sim::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

void sweep_lanes(const SortedBoxes& boxes, size_t box, std::vector<uint32_t>& found) {
  const hn::CappedTag<float, SortedBoxes::padding> tag;
  const size_t count = boxes.low[0].size() - SortedBoxes::padding;
  for (size_t first = box + 1; first < count && boxes.low[0][first] <= boxes.high[0][box];
       first += hn::Lanes(tag)) {
    auto gap = hn::LoadU(tag, &boxes.low[0][first]) - hn::Set(tag, boxes.high[0][box]);
    for (size_t axis = 1; axis < 3; ++axis) {
      const std::vector<float>& low = boxes.low[axis];
      const std::vector<float>& high = boxes.high[axis];
      gap = hn::Max(gap, hn::Max(hn::LoadU(tag, &low[first]) - hn::Set(tag, high[box]),
                                 hn::Set(tag, low[box]) - hn::LoadU(tag, &high[first])));
    }
    std::array<uint8_t, 8> bits{};
    hn::StoreMaskBits(tag, gap <= hn::Zero(tag), bits.data());
    if (count - first < 8) bits[0] &= static_cast<uint8_t>((1U << (count - first)) - 1);
    for (unsigned left = bits[0]; left != 0; left &= left - 1)
      found.push_back(static_cast<uint32_t>(first) + static_cast<uint32_t>(std::countr_zero(left)));
  }
}

}  // namespace vatbake::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace vatbake::sim {

HWY_EXPORT(sweep_lanes);

void find_overlaps(const SortedBoxes& boxes, size_t box, std::vector<uint32_t>& found) {
  found.clear();
  HWY_DYNAMIC_DISPATCH(sweep_lanes)(boxes, box, found);
}

}  // namespace vatbake::sim
#endif
