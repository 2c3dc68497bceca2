#include "sim/geometry/box_tree.h"

#include <algorithm>
#include <numeric>

namespace vatbake {
namespace {

constexpr uint32_t leaf_size = 4;

}  // namespace

BoxTree::BoxTree(std::span<const Box3> boxes) : items_(boxes.size()) {
  std::iota(items_.begin(), items_.end(), 0);
  nodes_.push_back({.count = static_cast<uint32_t>(boxes.size())});
  divide(0, boxes);
}

void BoxTree::divide(uint32_t index, std::span<const Box3> boxes) {
  const uint32_t first = nodes_[index].first;
  const uint32_t count = nodes_[index].count;
  const std::span<uint32_t> items = std::span(items_).subspan(first, count);
  Box3 centers;
  for (const uint32_t item : items) {
    nodes_[index].box.extendBy(boxes[item]);
    centers.extendBy(boxes[item].center());
  }
  if (count <= leaf_size) return;

  const auto axis = static_cast<int>(centers.majorAxis());
  const auto along = [&](uint32_t item) { return boxes[item].min[axis] + boxes[item].max[axis]; };
  const uint32_t half = count / 2;
  std::ranges::nth_element(items, items.begin() + half, {}, along);
  const auto children = static_cast<uint32_t>(nodes_.size());
  nodes_[index] = {nodes_[index].box, children, 0, axis, along(items[half]) / 2};
  nodes_.push_back({.first = first, .count = half});
  nodes_.push_back({.first = first + half, .count = count - half});
  divide(children, boxes);
  divide(children + 1, boxes);
}

}  // namespace vatbake
