#include "sim/rigid/collision/boxes.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/rigid/collision/boxes.cpp"
#include <hwy/foreach_target.h>  // must come before highway.h
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace vatbake::sim::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

size_t sweep_lanes(const SortedBoxes& boxes, size_t box, uint32_t* found) {
  const hn::CappedTag<float, SortedBoxes::padding> tag;
  const hn::RebindToUnsigned<decltype(tag)> whole;
  const size_t count = boxes.low[0].size() - SortedBoxes::padding;
  // Copies, as the compiler would read the lists' own fields again after each find.
  const std::array lows{boxes.low[0].data(), boxes.low[1].data(), boxes.low[2].data()};
  const std::array highs{boxes.high[0].data(), boxes.high[1].data(), boxes.high[2].data()};
  const std::array low{lows[0][box], lows[1][box], lows[2][box]};
  const std::array high{highs[0][box], highs[1][box], highs[2][box]};
  size_t used = 0;
  for (size_t first = box + 1; first < count && lows[0][first] <= high[0];
       first += hn::Lanes(tag)) {
    auto gap = hn::LoadU(tag, lows[0] + first) - hn::Set(tag, high[0]);
#pragma GCC unroll 2
    for (size_t axis = 1; axis < 3; ++axis) {
      gap = hn::Max(gap, hn::Max(hn::LoadU(tag, lows[axis] + first) - hn::Set(tag, high[axis]),
                                 hn::Set(tag, low[axis]) - hn::LoadU(tag, highs[axis] + first)));
    }
    // Not CompressStore, which is very slow on AMD's Zen 4.
    const auto overlaps = hn::And(gap <= hn::Zero(tag), hn::FirstN(tag, count - first));
    const auto indices = hn::Iota(whole, 0) + hn::Set(whole, static_cast<uint32_t>(first));
    hn::StoreU(hn::Compress(indices, hn::RebindMask(whole, overlaps)), whole, found + used);
    used += hn::CountTrue(tag, overlaps);
  }
  return used;
}

}  // namespace vatbake::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace vatbake::sim {

HWY_EXPORT(sweep_lanes);

void find_overlaps(const SortedBoxes& boxes, size_t box, std::vector<uint32_t>& found) {
  thread_local std::vector<uint32_t> room;  // whole vectors are written to it
  if (room.size() < boxes.low[0].size()) room.resize(boxes.low[0].size());
  const size_t count = HWY_DYNAMIC_DISPATCH(sweep_lanes)(boxes, box, room.data());
  found.assign(room.data(), room.data() + count);
}

}  // namespace vatbake::sim
#endif
