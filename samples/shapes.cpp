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

Mesh grid(uint32_t columns, uint32_t rows, const std::function<Vec3(const Vec2&)>& place,
          const std::function<uint32_t(const Vec2&)>& material) {
  const Vec2 cell(1.0 / (columns - 1), 1.0 / (rows - 1));
  Mesh mesh{.uv_sets = {{}}};
  for (uint32_t i = 0; i < columns * rows; ++i) {
    const Imath::V2i at(static_cast<int>(i % columns), static_cast<int>(i / columns));
    const Vec2 uv = Vec2(at) * cell;
    const Vec3 across = place(uv + Vec2(1e-4, 0)) - place(uv - Vec2(1e-4, 0));
    const Vec3 normal =
        (place(uv + Vec2(0, 1e-4)) - place(uv - Vec2(0, 1e-4))).cross(across).normalized();
    mesh.positions.push_back(place(uv));
    mesh.normals.emplace_back(normal);
    mesh.tangents.push_back(make_tangent(normal, across, 1));
    mesh.uv_sets[0].emplace_back(uv);
    if (at.x == 0 || at.y == 0) continue;
    // The diagonals alternate, so that the sheet folds as easily one way as the other.
    std::array corners{i - columns - 1, i - 1, i, i - columns};
    std::rotate(corners.begin(), corners.begin() + (at.x + at.y) % 2, corners.end());
    const uint32_t paint = material ? material(uv - cell / 2) : 0;
    mesh.triangles.push_back({{corners[0], corners[1], corners[2]}, paint});
    mesh.triangles.push_back({{corners[0], corners[2], corners[3]}, paint});
  }
  return mesh;
}

Mesh tinted(Mesh mesh, const Vec3& color) {
  mesh.color_sets.emplace_back(mesh.positions.size(), Vec4f(Vec3f(color)));
  return mesh;
}

}  // namespace vatbake::samples
