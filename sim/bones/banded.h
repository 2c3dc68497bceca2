// Solves a symmetric positive definite system in which each row reaches only a little way back.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

namespace vatbake::sim {

/// An L D Lᵀ factorisation, built a row at a time.
class Banded {
 public:
  void clear() {
    rows_.clear();
    used_ = 0;
  }

  /// `entry` gives the new row's value in each column from `first` to the diagonal.
  template <class Entry>
  void add_row(size_t first, Entry entry) {
    const size_t index = rows_.size();
    entries_.resize(std::max(entries_.size(), used_ + index - first));
    double* own = entries_.data() + used_;
    for (size_t j = first; j < index; ++j) {
      const Span& other = rows_[j];
      double value = entry(j);
      for (size_t k = std::max(first, other.first); k < j; ++k)
        value -= own[k - first] * entries_[other.start + k - other.first];
      own[j - first] = value;
    }
    const double diagonal = entry(index);
    double pivot = diagonal;
    for (size_t j = first; j < index; ++j) {
      const double scaled = own[j - first] * rows_[j].inverse_pivot;
      pivot -= own[j - first] * scaled;
      own[j - first] = scaled;
    }
    rows_.push_back(
        {first, used_, pivot > 1e-13 * diagonal ? 1 / pivot : 0});  // 0 drops a repeated row
    used_ += index - first;
  }

  void solve(std::span<double> values) const {
    for (size_t i = 0; i < rows_.size(); ++i) {
      const Span& row = rows_[i];
      double value = values[i];
      for (size_t j = row.first; j < i; ++j)
        value -= entries_[row.start + j - row.first] * values[j];
      values[i] = value;
    }
    for (size_t i = 0; i < rows_.size(); ++i) values[i] *= rows_[i].inverse_pivot;
    for (size_t i = rows_.size(); i-- > 0;) {
      const Span& row = rows_[i];
      const double value = values[i];
      for (size_t j = row.first; j < i; ++j)
        values[j] -= entries_[row.start + j - row.first] * value;
    }
  }

 private:
  struct Span {
    size_t first = 0;  // column
    size_t start = 0;  // in `entries_`
    double inverse_pivot = 0;
  };

  std::vector<Span> rows_;
  std::vector<double> entries_;
  size_t used_ = 0;
};

}  // namespace vatbake::sim
