// Solves a symmetric positive definite system in which each row reaches only a little way back.
#pragma once

#include <span>
#include <vector>

namespace vatbake::sim {

/// An L D Lᵀ factorisation.
class Banded {
 public:
  /// For at most `rows` rows, none with more than `width` entries.
  Banded(size_t rows, size_t width) : rows_(rows), entries_(rows * width) {}

  void clear() { size_ = used_ = 0; }

  /// The new row's entries from column `first` to the diagonal, for the caller to fill.
  [[nodiscard]] std::span<double> add_row(size_t first) {
    const std::span<double> entries(&entries_[used_], size_ + 1 - first);
    rows_[size_++] = {first, used_ - first};
    used_ += entries.size();
    return entries;
  }

  /// Once every row is filled.
  void factor();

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
