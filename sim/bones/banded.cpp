// Factors a symmetric matrix as A = W D⁻¹ Wᵀ, where W is lower triangular and D is its diagonal:
//
//   W(i, j) = A(i, j) − Σ W(i, k) W(j, k) / D(k)       summed over k < j
//
// Row i of A is zero before its column `first`, and then so is row i of W. Only the rest is stored,
// so the work grows in proportion to the number of rows. Of a block on the diagonal, only the lower
// half is used. A x = b is solved as W z = b and then D⁻¹ Wᵀ x = z.
#include "sim/bones/banded.h"

#include <algorithm>

namespace vatbake::sim {
namespace {

/// The terms of the sum that come from an earlier column of blocks.
template <bool IsDiagonal>
void subtract_product(MatrixBlock& block, const MatrixBlock& own, const MatrixBlock& other,
                      const Spatial& inverse_pivots) {
#pragma GCC unroll 6
  for (size_t j = 0; j < 6; ++j) {
    Spatial column = block[j];
#pragma GCC unroll 6
    for (size_t k = 0; k < 6; ++k)
      add_scaled(column, own[k], -other[k][j] * inverse_pivots[k], IsDiagonal ? j : 0);
    block[j] = column;
  }
}

/// The terms that come from the block's own columns. On the diagonal, this also finds the pivots.
template <bool IsDiagonal>
void eliminate(MatrixBlock& block, const MatrixBlock& diagonal, Spatial& inverse_pivots) {
#pragma GCC unroll 6
  for (size_t j = 0; j < 6; ++j) {
    Spatial column = block[j];
#pragma GCC unroll 6
    for (size_t k = 0; k < j; ++k)
      add_scaled(column, block[k], -diagonal[k][j] * inverse_pivots[k], IsDiagonal ? j : 0);
    block[j] = column;
    if (IsDiagonal) inverse_pivots[j] = 1 / column[j];
  }
}

}  // namespace

void Banded::reshape(std::span<const size_t> firsts) {
  rows_.resize(firsts.size());
  size_t used = 0;
  for (size_t i = 0; i < firsts.size(); ++i) {
    rows_[i].first = firsts[i];
    rows_[i].origin = used - firsts[i];
    used += i + 1 - firsts[i];
  }
  if (blocks_.size() < used) blocks_.resize(used);
}

void Banded::factor() {
  for (size_t i = 0; i < rows_.size(); ++i) {
    for (size_t j = rows_[i].first; j < i; ++j) {
      for (size_t k = std::max(rows_[i].first, rows_[j].first); k < j; ++k)
        subtract_product<false>(at(i, j), at(i, k), at(j, k), rows_[k].inverse_pivots);
      eliminate<false>(at(i, j), at(j, j), rows_[j].inverse_pivots);
      subtract_product<true>(at(i, i), at(i, j), at(i, j), rows_[j].inverse_pivots);
    }
    eliminate<true>(at(i, i), at(i, i), rows_[i].inverse_pivots);
  }
}

void Banded::solve(std::span<Spatial> values) const {
  for (size_t i = 0; i < rows_.size(); ++i) {
    const auto& [first, origin, inverse_pivots] = rows_[i];
    Spatial rest = values[i];
    for (size_t j = first; j < i; ++j) {
#pragma GCC unroll 6
      for (size_t k = 0; k < 6; ++k) add_scaled(rest, blocks_[origin + j][k], -values[j][k]);
    }
#pragma GCC unroll 6
    for (size_t k = 0; k < 6; ++k) {
      values[i][k] = rest[k] * inverse_pivots[k];
      add_scaled(rest, blocks_[origin + i][k], -values[i][k], k + 1);
    }
  }
  for (size_t i = rows_.size(); i-- > 0;) {
    const auto& [first, origin, inverse_pivots] = rows_[i];
    Spatial own = values[i];
#pragma GCC unroll 6
    for (size_t k = 5; k-- > 0;) {
      double sum = 0;
#pragma GCC unroll 6
      for (size_t row = 5; row > k; --row) sum += blocks_[origin + i][k][row] * own[row];
      own[k] -= sum * inverse_pivots[k];
    }
    values[i] = own;
    for (size_t j = first; j < i; ++j) {
#pragma GCC unroll 6
      for (size_t k = 0; k < 6; ++k)
        values[j][k] -= dot(blocks_[origin + j][k], own) * rows_[j].inverse_pivots[k];
    }
  }
}

}  // namespace vatbake::sim
