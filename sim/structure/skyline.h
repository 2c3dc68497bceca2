// A symmetric, positive definite matrix that keeps each row from its first entry to the diagonal.
// Its Cholesky factor fits in the same room.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace vatbake::sim {

class Skyline {
 public:
  Skyline() = default;
  /// `firsts` has each row's first column.
  explicit Skyline(std::vector<size_t> firsts);

  [[nodiscard]] double& at(size_t row, size_t column) {
    return entries_[starts_[row] + column - firsts_[row]];
  }

  void factor();
  /// After `factor`, turns the right-hand side into the solution.
  void solve(std::span<double> values) const;

 private:
  std::vector<size_t> firsts_;
  std::vector<size_t> starts_;  // of each row, in the entries
  std::vector<double> entries_;
};

}  // namespace vatbake::sim
