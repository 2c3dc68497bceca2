#include "sim/fracture/shell/weld.h"

#include <algorithm>

namespace vatbake::sim {

double speck_size(const Box3& bounds) {
  const double float_step = 1.2e-7 * std::max(bounds.min.length(), bounds.max.length());
  return std::max(1e-6 * longest_side(bounds), float_step);
}

double weld_tolerance(const Box3& bounds) {
  return std::max(1e-5 * longest_side(bounds), speck_size(bounds));
}

std::vector<uint32_t> weld(std::span<const Vec3> positions, double tolerance) {
  // Sorted along a direction that no wall is likely to face, near points are near in the order.
  std::vector<std::pair<double, uint32_t>> order;
  order.reserve(positions.size());
  for (uint32_t i = 0; i < positions.size(); ++i) order.emplace_back(positions[i].dot(slant), i);
  std::ranges::sort(order);

  std::vector<uint32_t> stand_in(positions.size());
  std::vector<std::pair<double, uint32_t>> kept;
  for (const auto& [along, index] : order) {
    stand_in[index] = index;
    for (auto other = kept.rbegin(); other != kept.rend() && other->first >= along - tolerance;
         ++other) {
      if ((positions[other->second] - positions[index]).length2() > tolerance * tolerance) continue;
      stand_in[index] = other->second;
      break;
    }
    if (stand_in[index] == index) kept.emplace_back(along, index);
  }
  return stand_in;
}

}  // namespace vatbake::sim
