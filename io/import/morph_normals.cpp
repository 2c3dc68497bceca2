#include "io/import/morph_normals.h"

#include <map>

#include "sim/geometry/transform.h"

namespace vatbake::io {
namespace {

/// For each vertex, the first with its place and normal, so that a UV seam does not show.
std::vector<size_t> smooth_groups(const Mesh& mesh) {
  std::map<std::array<double, 6>, size_t> firsts;
  std::vector<size_t> groups;
  for (size_t i = 0; i < mesh.positions.size(); ++i) {
    const Vec3& p = mesh.positions[i];
    const Vec3 n = mesh.normals[i];
    groups.push_back(mesh.is_flat || !is_finite(p + n)
                         ? i
                         : firsts.try_emplace({p.x, p.y, p.z, n.x, n.y, n.z}, i).first->second);
  }
  return groups;
}

std::vector<Vec3> summed_areas(const Mesh& mesh, std::span<const size_t> groups,
                               std::span<const Vec3f> offsets) {
  std::vector sums(groups.size(), Vec3(0));
  for (const Triangle& triangle : mesh.triangles) {
    TrianglePoints points = corners_of(mesh, triangle);
    for (size_t k = 0; k < 3 && !offsets.empty(); ++k) points[k] += offsets[triangle.corners[k]];
    for (const uint32_t corner : triangle.corners) sums[groups[corner]] += area_vector(points);
  }
  return sums;
}

}  // namespace

void add_missing_morph_normals(Mesh& mesh) {
  const auto is_zero = [](const Vec3f& v) { return v == Vec3f(0); };
  std::vector<size_t> groups;
  std::vector<Vec3> before;
  for (size_t target = 0; target < mesh.morph_offsets.size(); ++target) {
    std::vector<Vec3f>& changes = mesh.morph_normals[target];
    if (!std::ranges::all_of(changes, is_zero) ||
        std::ranges::all_of(mesh.morph_offsets[target], is_zero))
      continue;
    if (groups.empty()) {
      groups = smooth_groups(mesh);
      before = summed_areas(mesh, groups, {});
    }
    const std::vector<Vec3> after = summed_areas(mesh, groups, mesh.morph_offsets[target]);
    for (size_t i = 0; i < changes.size(); ++i) {
      if (before[groups[i]] == after[groups[i]]) continue;
      const Vec3 normal = mesh.normals[i];
      const Vec3 change = rotate(turn_onto(before[groups[i]], after[groups[i]]), normal) - normal;
      if (change.length() > 1e-6) changes[i] = change;
    }
  }
}

}  // namespace vatbake::io
