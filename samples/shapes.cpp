#include "samples/shapes.h"

namespace vatbake::samples {

void add_polygon(Mesh& mesh, const std::vector<Vec3>& corners, uint32_t material) {
  Vec3 normal(0);
  for (size_t i = 2; i < corners.size(); ++i)
    normal += area_vector({corners[0], corners[i - 1], corners[i]});
  normal.normalize();
  const Vec3 across =
      std::abs(normal.y) > 0.99 ? Vec3(1, 0, 0) : Vec3(0, 1, 0).cross(normal).normalized();
  const Vec3 down = across.cross(normal);
  const auto first = static_cast<uint32_t>(mesh.positions.size());
  mesh.uv_sets.resize(1);
  for (const Vec3& corner : corners) {
    mesh.positions.push_back(corner);
    mesh.normals.emplace_back(normal);
    mesh.uv_sets[0].emplace_back(corner.dot(across), corner.dot(down));
  }
  for (uint32_t i = first + 2; i < mesh.positions.size(); ++i)
    mesh.triangles.push_back({{first, i - 1, i}, material});
}

Mesh loft(const std::vector<std::vector<Vec3>>& rings, uint32_t material, Ends ends) {
  Mesh mesh;
  for (size_t level = 1; level < rings.size(); ++level) {
    const std::vector<Vec3>& below = rings[level - 1];
    const std::vector<Vec3>& above = rings[level];
    for (size_t i = 0; i < below.size(); ++i) {
      const size_t next = (i + 1) % below.size();
      std::vector corners{below[i], below[next], above[next], above[i]};
      corners.erase(std::unique(corners.begin(), corners.end()), corners.end());  // at a cone's tip
      add_polygon(mesh, corners, material);
    }
  }
  if (ends != Ends::none) add_polygon(mesh, rings.back(), material);
  if (ends == Ends::both) add_polygon(mesh, {rings[0].rbegin(), rings[0].rend()}, material);
  return mesh;
}

std::vector<Vec3> ring(double radius, double height, int sides) {
  std::vector<Vec3> corners;
  for (int i = 0; i < sides; ++i) {
    const double angle = 2 * pi * (i + 0.5) / sides;
    corners.emplace_back(radius * std::sin(angle), height, radius * std::cos(angle));
  }
  return corners;
}

Mesh box(const Vec3& low, const Vec3& high, uint32_t material, Ends ends) {
  const auto level = [&](double y) {
    return std::vector<Vec3>{
        {low.x, y, low.z}, {low.x, y, high.z}, {high.x, y, high.z}, {high.x, y, low.z}};
  };
  return loft({level(low.y), level(high.y)}, material, ends);
}

Mesh tinted(Mesh mesh, const Vec3& color) {
  mesh.color_sets.emplace_back(mesh.positions.size(), Vec4f(Vec3f(color)));
  return mesh;
}

}  // namespace vatbake::samples
