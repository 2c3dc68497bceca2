// A bounding-volume hierarchy over anything that has a box.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "sim/geometry/math.h"

namespace vatbake {

class BoxTree {
 public:
  explicit BoxTree(std::span<const Box3> boxes);

  /// Calls `visit` with the index of each item all of whose enclosing boxes pass `enter`, roughly
  /// from the nearest to `from` outward. `enter` may grow stricter as the search goes on.
  template <class Enter, class Visit>
  void search(const Vec3& from, Enter enter, Visit visit) const {
    if (items_.empty()) return;
    std::array<uint32_t, 64> stack;  // a tree of 2³² items has only 32 levels
    stack[0] = 0;
    for (size_t size = 1; size > 0;) {
      const Node& node = nodes_[stack[--size]];
      if (!enter(node.box)) continue;
      for (uint32_t i = 0; i < node.count; ++i) visit(items_[node.first + i]);
      if (node.count > 0) continue;
      const uint32_t nearer = from[node.axis] < node.split ? 0 : 1;
      stack[size++] = node.first + 1 - nearer;
      stack[size++] = node.first + nearer;
    }
  }

  /// Calls `visit` with every item whose box overlaps this one, and with a few near it.
  template <class Visit>
  void search(const Box3& box, Visit visit) const {
    search(
        box.min, [&](const Box3& other) { return other.intersects(box); }, visit);
  }

 private:
  struct Node {
    Box3 box;
    uint32_t first = 0;  // item of a leaf, or else the first of its two children
    uint32_t count = 0;  // items; 0 unless it is a leaf
    int axis = 0;
    double split = 0;
  };

  void divide(uint32_t index, std::span<const Box3> boxes);

  std::vector<Node> nodes_;
  std::vector<uint32_t> items_;
};

}  // namespace vatbake
