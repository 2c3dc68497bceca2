#include "sim/bones/banded.h"

#include <algorithm>

namespace vatbake::sim {

void Banded::factor() {
  for (size_t i = 0; i < size_; ++i) {
    const size_t first = rows_[i].first;
    double* own = &entries_[rows_[i].origin];
    for (size_t j = first + 1; j < i; ++j) {
      const double* other = &entries_[rows_[j].origin];
      double value = own[j];
      for (size_t k = std::max(first, rows_[j].first); k < j; ++k) value -= own[k] * other[k];
      own[j] = value;
    }
    double pivot = own[i];
    for (size_t j = first; j < i; ++j) {
      const double scaled = own[j] * rows_[j].inverse_pivot;
      pivot -= own[j] * scaled;
      own[j] = scaled;
    }
    rows_[i].inverse_pivot = pivot > 1e-13 * own[i] ? 1 / pivot : 0;  // 0 drops a repeated row
  }
}

void Banded::solve(std::span<double> values) const {
  for (size_t i = 1; i < size_; ++i) {
    const double* own = &entries_[rows_[i].origin];
    double value = values[i];
    for (size_t j = rows_[i].first; j < i; ++j) value -= own[j] * values[j];
    values[i] = value;
  }
  for (size_t i = 0; i < size_; ++i) values[i] *= rows_[i].inverse_pivot;
  for (size_t i = size_; i-- > 1;) {
    const double* own = &entries_[rows_[i].origin];
    const double value = values[i];
    for (size_t j = rows_[i].first; j < i; ++j) values[j] -= own[j] * value;
  }
}

}  // namespace vatbake::sim
