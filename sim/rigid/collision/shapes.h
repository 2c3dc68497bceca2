// The collision shapes of pieces and of the ground.
#pragma once

#include <BulletCollision/CollisionShapes/btEmptyShape.h>

#include <span>
#include <vector>

#include "sim/fields/ground.h"
#include "sim/geometry/polytope.h"
#include "sim/rigid/collision/support.h"

namespace vatbake::sim {

[[nodiscard]] inline btVector3 to_bullet(const Vec3& v) {
  return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
}

[[nodiscard]] inline btQuaternion to_bullet(const Quat& turn) {
  const btVector3 xyz = to_bullet(turn.v);
  return {xyz.x(), xyz.y(), xyz.z(), static_cast<float>(turn.r)};
}

[[nodiscard]] inline Vec3 from_bullet(const btVector3& v) {
  return {v.x(), v.y(), v.z()};
}

/// A polytope in its body's space, laid out for quick queries.
struct Hull {
  PointCloud vertices;
  PointCloud normals;            // one a face
  std::vector<int> face_starts;  // into `corners`, with one more at the end
  std::vector<int> corners;
  btVector3 center;  // of a sphere that holds it
  float radius = 0;

  [[nodiscard]] btVector3 support(const btVector3& direction) const {
    return vertices[vertices.farthest(direction)];
  }

  [[nodiscard]] std::span<const int> face(int index) const {
    const auto i = static_cast<size_t>(index);
    return {corners.data() + face_starts[i], corners.data() + face_starts[i + 1]};
  }
};

[[nodiscard]] Hull make_hull(const Polytope& polytope, const Mat4& to_body);

/// Only PairTest collides it. btEmptyShape supplies the rest of Bullet's interface.
class PieceShape : public btEmptyShape {
 public:
  explicit PieceShape(std::vector<Hull> parts);

  void getAabb(const btTransform& transform, btVector3& low, btVector3& high) const override;

  std::vector<Hull> hulls;
  float radius = 0;  // about the centre of mass
};

}  // namespace vatbake::sim
