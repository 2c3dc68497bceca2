// Solves a symmetric positive definite system in which each row reaches only a little way back.
#pragma once

#include <span>
#include <vector>

namespace vatbake::sim {

/// An L D Lᵀ factorisation.
class Banded {
 public:
  explicit Banded(size_t most_rows) : rows_(most_rows) {}

  void clear() { size_ = used_ = 0; }

  /// The new row's entries from column `first` to the diagonal, for the caller to fill.
  [[nodiscard]] std::span<double> add_row(size_t first) {
    const size_t count = size_ + 1 - first;
    if (entries_.size() < used_ + count) entries_.resize(used_ + count);
    const std::span<double> entries(&entries_[used_], count);
    rows_[size_++] = {first, used_ - first};
    used_ += count;
    return entries;
  }

  /// Call this once every row is filled, and before `solve`.
  void factor();

  /// Replaces the right-hand side with the solution.
  void solve(std::span<double> values) const;

 private:
  struct Span {
    size_t first = 0;   // column
    size_t origin = 0;  // where column 0 would be in `entries_`
    double inverse_pivot = 0;
  };

  std::vector<Span> rows_;
  std::vector<double> entries_;
  size_t size_ = 0;
  size_t used_ = 0;
};

}  // namespace vatbake::sim
