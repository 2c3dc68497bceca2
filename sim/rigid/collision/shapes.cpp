#include "sim/rigid/collision/shapes.h"

#include <algorithm>
#include <utility>

namespace vatbake::sim {

Hull make_hull(const Polytope& polytope, const Mat4& to_body) {
  std::vector<btVector3> vertices;
  Box3 box;
  for (const Vec3& vertex : polytope.vertices) {
    vertices.push_back(to_bullet(vertex * to_body));
    box.extendBy(vertex * to_body);
  }
  std::vector<btVector3> normals;
  for (const Polytope::Face& face : polytope.faces) {
    Vec3 normal;
    to_body.multDirMatrix(face.plane.normal, normal);
    normals.push_back(to_bullet(normal.normalized()));
  }
  Hull hull{PointCloud(vertices), PointCloud(normals), {0}, {}, to_bullet(box.center())};
  hull.face_starts.reserve(polytope.faces.size() + 1);
  hull.corners.reserve(2 * (vertices.size() + normals.size()));  // two an edge, by Euler's formula
  for (const Polytope::Face& face : polytope.faces) {
    hull.corners.insert(hull.corners.end(), face.corners.begin(), face.corners.end());
    hull.face_starts.push_back(static_cast<int>(hull.corners.size()));
  }
  for (const btVector3& vertex : vertices)
    hull.radius = std::max(hull.radius, vertex.distance(hull.center));
  return hull;
}

PieceShape::PieceShape(std::vector<Hull> parts) : hulls(std::move(parts)) {
  m_shapeType = CUSTOM_POLYHEDRAL_SHAPE_TYPE;
  for (const Hull& hull : hulls) {
    for (int i = 0; i < hull.vertices.size(); ++i)
      radius = std::max(radius, hull.vertices[i].length());
  }
}

void PieceShape::getAabb(const btTransform& transform, btVector3& low, btVector3& high) const {
  low = high = transform.getBasis() * hulls[0].vertices[0];
  for (const Hull& hull : hulls) hull.vertices.extend(transform.getBasis(), low, high);
  low += transform.getOrigin();
  high += transform.getOrigin();
}

}  // namespace vatbake::sim
