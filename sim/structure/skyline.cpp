#include "sim/structure/skyline.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace vatbake::sim {
namespace {

/// With four sums, so that the compiler may use vectors without changing the result.
double dot_of(const double* a, const double* b, size_t count) {
  std::array<double, 4> sums{};
  size_t i = 0;
  for (; i + 4 <= count; i += 4) {
    for (size_t k = 0; k < 4; ++k) sums[k] += a[i + k] * b[i + k];
  }
  for (; i < count; ++i) sums[0] += a[i] * b[i];
  return (sums[0] + sums[2]) + (sums[1] + sums[3]);
}

}  // namespace

Skyline::Skyline(std::vector<size_t> firsts) : firsts_(std::move(firsts)), starts_{0} {
  for (size_t row = 0; row < firsts_.size(); ++row)
    starts_.push_back(starts_.back() + row + 1 - firsts_[row]);
  entries_.resize(starts_.back());
}

void Skyline::factor() {
  for (size_t row = 0; row < firsts_.size(); ++row) {
    for (size_t column = firsts_[row]; column <= row; ++column) {
      const size_t earlier_row = column;
      const size_t first = std::max(firsts_[row], firsts_[column]);
      const double rest =
          at(row, column) - dot_of(&at(row, first), &at(earlier_row, first), column - first);
      // A piece that hangs by a speck leaves a pivot of mere rounding.
      at(row, column) = column < row ? rest / at(column, column)
                                     : std::sqrt(std::max(rest, 1e-13 * at(row, row)));
    }
  }
}

void Skyline::solve(std::span<double> values) const {
  for (size_t row = 0; row < firsts_.size(); ++row) {
    const size_t count = row - firsts_[row];
    values[row] = (values[row] - dot_of(&entries_[starts_[row]], &values[firsts_[row]], count)) /
                  entries_[starts_[row] + count];
  }
  for (size_t row = firsts_.size(); row-- > 0;) {
    const size_t count = row - firsts_[row];
    values[row] /= entries_[starts_[row] + count];
    for (size_t i = 0; i < count; ++i)
      values[firsts_[row] + i] -= entries_[starts_[row] + i] * values[row];
  }
}

}  // namespace vatbake::sim
