// Highway compiles the kernel once for each instruction set, by including this file again.
#include "sim/rigid/collision/support.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/rigid/collision/support.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace vatbake::sim::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

int farthest_lane(const float* lanes, size_t blocks, float x, float y, float z) {
  constexpr size_t block = PointCloud::block;
  const hn::CappedTag<float, block> tag;
  auto best = hn::Set(tag, hwy::LowestValue<float>());
  auto best_index = hn::Zero(tag);
  auto index = hn::Iota(tag, 0);
  for (size_t i = 0; i < blocks * block; i += hn::Lanes(tag)) {
    const float* at = lanes + i / block * 3 * block + i % block;
    // No fused multiply-add: not every processor has one, and it rounds differently.
    const auto dot = hn::LoadU(tag, at) * hn::Set(tag, x) +
                     hn::LoadU(tag, at + block) * hn::Set(tag, y) +
                     hn::LoadU(tag, at + 2 * block) * hn::Set(tag, z);
    best_index = hn::IfThenElse(dot > best, index, best_index);
    best = hn::Max(best, dot);
    index += hn::Set(tag, static_cast<float>(hn::Lanes(tag)));
  }
  const auto tied = hn::IfThenElse(best < hn::MaxOfLanes(tag, best), index, best_index);
  return static_cast<int>(hn::GetLane(hn::MinOfLanes(tag, tied)));
}

void extend_lanes(const float* lanes, size_t blocks, const btMatrix3x3& turn, btVector3& low,
                  btVector3& high) {
  constexpr size_t block = PointCloud::block;
  const hn::CappedTag<float, block> tag;
  for (int axis = 0; axis < 3; ++axis) {
    auto least = hn::Set(tag, low[axis]);
    auto most = hn::Set(tag, high[axis]);
    for (size_t i = 0; i < blocks * block; i += hn::Lanes(tag)) {
      const float* at = lanes + i / block * 3 * block + i % block;
      const auto dot = hn::LoadU(tag, at) * hn::Set(tag, turn[axis].x()) +
                       hn::LoadU(tag, at + block) * hn::Set(tag, turn[axis].y()) +
                       hn::LoadU(tag, at + 2 * block) * hn::Set(tag, turn[axis].z());
      least = hn::Min(least, dot);
      most = hn::Max(most, dot);
    }
    low[axis] = hn::GetLane(hn::MinOfLanes(tag, least));
    high[axis] = hn::GetLane(hn::MaxOfLanes(tag, most));
  }
}

}  // namespace vatbake::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace vatbake::sim {

HWY_EXPORT(farthest_lane);
HWY_EXPORT(extend_lanes);

void PointCloud::extend(const btMatrix3x3& turn, btVector3& low, btVector3& high) const {
  HWY_DYNAMIC_DISPATCH(extend_lanes)(lanes_.data(), lanes_.size() / (3 * block), turn, low, high);
}

PointCloud::PointCloud(std::span<const btVector3> points) : size_(static_cast<int>(points.size())) {
  lanes_.reserve((points.size() + block - 1) / block * 3 * block);
  for (size_t first = 0; first < points.size(); first += block) {
    for (int axis = 0; axis < 3; ++axis) {
      // Padding repeats point 0, which wins every tie.
      for (size_t i = first; i < first + block; ++i)
        lanes_.push_back(points[i < points.size() ? i : 0][axis]);
    }
  }
}

int PointCloud::farthest(const btVector3& direction) const {
  return HWY_DYNAMIC_DISPATCH(farthest_lane)(lanes_.data(), lanes_.size() / (3 * block),
                                             direction.x(), direction.y(), direction.z());
}

}  // namespace vatbake::sim
#endif
