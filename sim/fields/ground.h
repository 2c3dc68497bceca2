// What debris and ragdolls land on, and feet stand on.
#pragma once

#include <optional>

#include "sim/geometry/triangle_tree.h"

namespace vatbake::sim {

/// All that lies below a plane through `origin`, or below a paraboloid that rises from that plane.
/// It has no edge to fall off and no thickness to tunnel through.
struct Ground {
  Vec3 origin{0};
  Vec3 normal{0, 1, 0};              // at the origin; unit length
  double curvature = 0;              // 1/m; the rise is this times the distance squared
  std::optional<TriangleTree> mesh;  // terrain, steps and walls, which lie on top

  /// How far a point is above the ground, measured straight up. It ignores the mesh.
  [[nodiscard]] double height_above(const Vec3& point) const {
    const Vec3 from = point - origin;
    return from.y + (normal.x * from.x + normal.z * from.z) / normal.y -
           curvature * (from.x * from.x + from.z * from.z);
  }

  /// The gradient of `height_above`: along the normal under the point, with a y of 1.
  [[nodiscard]] Vec3 gradient(const Vec3& point) const {
    return normal / normal.y - (point - origin) * Vec3(2 * curvature, 0, 2 * curvature);
  }
};

struct Foothold {
  Vec3 point;
  Vec3 normal;
};

/// The topmost triangle of the mesh that lies under a point, or else the plane.
[[nodiscard]] Foothold ground_under(const Ground& ground, const Vec3& point);

/// A plane that is `level` metres high at the origin, and rises toward `uphill` at `slope` radians.
[[nodiscard]] Ground sloped_ground(double level, double slope, const Vec3& uphill);

/// A hollow under the ground level that catches debris. Lengths are in metres.
struct Bowl {
  double radius = 1;  // at the rim; the wall goes on above it
  double depth = 0;   // from the rim to the bottom
  double drop = 0;    // from the ground level to the rim
  Vec2 center{0};     // x and z
};

[[nodiscard]] Ground ground_of(const Bowl& bowl, double ground_level);

}  // namespace vatbake::sim
