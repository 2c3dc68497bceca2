#include "sim/geometry/math.h"

#include <Imath/ImathMatrixAlgo.h>

namespace vatbake {

Quat principal_axes(Mat3 symmetric) {
  Vec3 values;
  Mat3 columns;
  Imath::jacobiEigenSolver(symmetric, values, columns);
  // Jacobi's method only ever rotates, so the result is right-handed.
  return Imath::extractQuat(Mat4(columns.transposed(), Vec3(0))).normalized();
}

std::pair<double, std::array<TrianglePoints, 2>> halves_of(const TrianglePoints& corners) {
  std::pair<double, size_t> longest(-1, 0);
  for (size_t i = 0; i < 3; ++i)
    longest = std::max(longest, {(corners[(i + 1) % 3] - corners[i]).length2(), i});
  const Vec3& from = corners[longest.second];
  const Vec3& to = corners[(longest.second + 1) % 3];
  const Vec3& apex = corners[(longest.second + 2) % 3];
  const Vec3 middle = (from + to) / 2;
  return {std::sqrt(longest.first), {{{from, middle, apex}, {middle, to, apex}}}};
}

double median(std::vector<double> values) {
  if (values.empty()) return 0;
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::ranges::nth_element(values, middle);
  return *middle;
}

}  // namespace vatbake
