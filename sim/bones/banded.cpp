// Factors a symmetric matrix as A = L D Lᵀ, where L is lower triangular with ones on its diagonal,
// and D is diagonal. Row by row, for j < i:
//
//   L(i, j) = (A(i, j) − Σ L(i, k) D(k) L(j, k)) / D(j)       summed over k < j
//   D(i) = A(i, i) − Σ L(i, j)² D(j)                          summed over j < i
//
// Row i of A is zero before its column `first`, and then so is row i of L. Only the rest is stored,
// so the work grows in proportion to the number of rows. A x = b is solved as L y = b and then
// Lᵀ x = D⁻¹ y. A row whose D(i) is nearly 0 repeats earlier rows, and gets 0 in place of 1 / D(i).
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
