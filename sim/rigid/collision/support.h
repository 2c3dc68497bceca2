// Finds the farthest of a set of points along a direction, the inner loop of collision.
#pragma once

#include <LinearMath/btMatrix3x3.h>

#include <span>
#include <vector>

namespace vatbake::sim {

class PointCloud {
 public:
  /// Points are stored in blocks of this many xs, then ys, then zs.
  static constexpr size_t block = 8;

  explicit PointCloud(std::span<const btVector3> points);

  /// The lowest index that has the greatest dot product. Uses the best vectors that the processor
  /// has, and gives the same answer with all of them.
  [[nodiscard]] int farthest(const btVector3& direction) const;

  /// Grows a box to hold the points when they are turned.
  void extend(const btMatrix3x3& turn, btVector3& low, btVector3& high) const;

  [[nodiscard]] btVector3 operator[](int index) const {
    const auto i = static_cast<size_t>(index);
    const float* x = &lanes_[i / block * 3 * block + i % block];
    return {x[0], x[block], x[2 * block]};
  }

  [[nodiscard]] int size() const { return size_; }
  [[nodiscard]] std::span<const float> lanes() const { return lanes_; }

 private:
  std::vector<float> lanes_;
  int size_;
};

}  // namespace vatbake::sim
