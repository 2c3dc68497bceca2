// What feet stand on and ragdolls land on.
#pragma once

#include <optional>

#include "sim/scene/triangle_tree.h"

namespace vatbake::sim {

struct Ground {
  double level = 0;  // m, at the origin
  double slope = 0;  // rad
  Vec3 uphill{0, 0, 1};
  std::optional<TriangleTree> mesh;  // terrain, steps and walls, on or in place of the plane

  [[nodiscard]] Vec3 normal() const {
    return Vec3(0, std::cos(slope), 0) - (uphill * Vec3(1, 0, 1)).normalized() * std::sin(slope);
  }

  /// The topmost of the mesh that lies under a point, or else the plane: where, and its normal.
  [[nodiscard]] std::pair<Vec3, Vec3> under(const Vec3& point) const {
    if (const std::optional<Hit> hit = mesh ? mesh->first_hit(point, {0, -1, 0}) : std::nullopt) {
      const Vec3 facing = area_vector(mesh->triangles()[hit->triangle]).normalized();
      return {point - Vec3(0, hit->distance, 0), facing.y < 0 ? -facing : facing};
    }
    const Vec3 facing = normal();
    return {{point.x, level - (facing.x * point.x + facing.z * point.z) / facing.y, point.z},
            facing};
  }
};

}  // namespace vatbake::sim
