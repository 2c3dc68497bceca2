// Solves a symmetric positive definite system of 6 × 6 blocks, in which each row of blocks reaches
// only a little way back.
#pragma once

#include <array>
#include <span>
#include <vector>

namespace vatbake::sim {

/// A body's velocity and then its spin, or a gradient against them.
using Spatial = std::array<double, 6>;

/// By column.
using MatrixBlock = std::array<Spatial, 6>;

/// Leaves the elements before `first` as they are.
inline void add_scaled(Spatial& sum, const Spatial& part, double factor, size_t first = 0) {
#pragma GCC unroll 6
  for (size_t i = first; i < 6; ++i) sum[i] += part[i] * factor;
}

[[nodiscard]] inline double dot(const Spatial& a, const Spatial& b) {
  return (a[0] * b[0] + a[2] * b[2] + a[4] * b[4]) + (a[1] * b[1] + a[3] * b[3] + a[5] * b[5]);
}

/// An L D Lᵀ factorisation.
class Banded {
 public:
  /// Row i has the blocks from column `firsts[i]` to the diagonal. The caller then sets them all.
  void reshape(std::span<const size_t> firsts);

  [[nodiscard]] MatrixBlock& at(size_t row, size_t column) {
    return blocks_[rows_[row].origin + column];
  }

  /// Call this once every block is set, and before `solve`.
  void factor();

  /// Replaces the right-hand side with the solution.
  void solve(std::span<Spatial> values) const;

 private:
  struct Span {
    size_t first = 0;   // column
    size_t origin = 0;  // where column 0 would be in `blocks_`
    Spatial inverse_pivots{};
  };

  std::vector<Span> rows_;
  std::vector<MatrixBlock> blocks_;
};

}  // namespace vatbake::sim
