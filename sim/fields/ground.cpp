#include "sim/fields/ground.h"

#include "sim/core/assert.h"

namespace vatbake::sim {

Foothold ground_under(const Ground& ground, const Vec3& point) {
  VATBAKE_ASSERT(ground.curvature == 0);
  if (const auto hit = ground.mesh ? ground.mesh->first_hit(point, {0, -1, 0}) : std::nullopt) {
    const Vec3 facing = area_vector(ground.mesh->triangles()[hit->triangle]).normalized();
    return {point - Vec3(0, hit->distance, 0), facing.y < 0 ? -facing : facing};
  }
  return {{point.x, -ground.height_above({point.x, 0, point.z}), point.z}, ground.normal};
}

Ground sloped_ground(double level, double slope, const Vec3& uphill) {
  VATBAKE_ASSERT(std::abs(slope) < pi / 2);
  return {{0, level, 0},
          Vec3(0, std::cos(slope), 0) - (uphill * Vec3(1, 0, 1)).normalized() * std::sin(slope)};
}

Ground ground_of(const Bowl& bowl, double ground_level) {
  return {.origin = {bowl.center.x, ground_level - bowl.drop - bowl.depth, bowl.center.y},
          .curvature = bowl.depth / (bowl.radius * bowl.radius)};
}

}  // namespace vatbake::sim
