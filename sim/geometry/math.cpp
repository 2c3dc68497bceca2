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

double median(std::vector<double> values) {
  if (values.empty()) return 0;
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::ranges::nth_element(values, middle);
  return *middle;
}

}  // namespace vatbake
