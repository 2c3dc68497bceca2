// Sums the moments of the tetrahedra between each triangle and one apex (Blow and Binstock, 2004).
#include "sim/scene/body.h"

#include <Imath/ImathMatrixAlgo.h>

namespace vatbake {
namespace {

Mat3 outer(const Vec3& v) {
  return {v.x * v.x, v.x * v.y, v.x * v.z, v.y * v.x, v.y * v.y,
          v.y * v.z, v.z * v.x, v.z * v.y, v.z * v.z};
}

struct Moments {
  Vec3 apex;
  double volume = 0;
  Vec3 first{0};
  Mat3 second{0.0};

  void add(const TrianglePoints& corners) {
    const Vec3 a = corners[0] - apex;
    const Vec3 b = corners[1] - apex;
    const Vec3 c = corners[2] - apex;
    const double part = a.dot(b.cross(c)) / 6;
    volume += part;
    first += (a + b + c) * (part / 4);
    second += (outer(a) + outer(b) + outer(c) + outer(a + b + c)) * (part / 20);
  }

  [[nodiscard]] MassProperties total() const {
    if (volume == 0) return {.center = apex};
    const Vec3 center = first / volume;
    const Mat3 spread = second - outer(center) * volume;
    return {volume, apex + center, Mat3() * (spread[0][0] + spread[1][1] + spread[2][2]) - spread};
  }
};

}  // namespace

MassProperties mass_properties(const Mesh& mesh, const Vec3& apex) {
  Moments moments{apex};
  for (const Triangle& triangle : mesh.triangles) moments.add(corners_of(mesh, triangle));
  return moments.total();
}

MassProperties mass_properties(std::span<const Polytope> solids) {
  if (solids.empty() || solids[0].vertices.empty()) return {};
  Moments moments{solids[0].vertices[0]};
  for (const auto& [vertices, faces] : solids) {
    for (const auto& [plane, corners] : faces) {
      for (size_t i = 2; i < corners.size(); ++i) {
        moments.add({vertices[corners[0]], vertices[corners[i - 1]], vertices[corners[i]]});
      }
    }
  }
  return moments.total();
}

MassProperties combined(const MassProperties& a, const MassProperties& b) {
  const double volume = a.volume + b.volume;
  const Vec3 arm = b.center - a.center;
  return {volume, a.center + arm * (b.volume / volume),
          a.inertia + b.inertia +
              (Mat3() * arm.length2() - Imath::outerProduct(arm, arm)) *
                  (a.volume * b.volume / volume)};
}

Box3 bounds_of(const Body& body) {
  Box3 box;
  for (const Polytope& hull : body.hulls) box.extendBy(bounds_of(hull.vertices));
  return box;
}

Box3 bounds_of(std::span<const Body> bodies) {
  Box3 box;
  for (const Body& body : bodies) box.extendBy(bounds_of(body));
  return box;
}

double diameter_of(const Body& body) {
  double radius = 0;
  for (const Polytope& hull : body.hulls) {
    for (const Vec3& vertex : hull.vertices)
      radius = std::max(radius, (vertex - body.mass.center).length());
  }
  return 2 * radius;
}

}  // namespace vatbake
