// A vertex p has its foot q on a face of the sheet, whose corners X have weights w. With x a
// corner's place now, and R the turn of the sheet there, the vertex is at
//
//   Σ w (x + R (p − q) + ½ R (q − X))
//
// The last term rounds the faces off, so that a fine mesh does not show those of a coarse sheet
// (Phong deformation, James 2020).
#include "sim/cloth/proxy/carrier.h"

#include <map>

#include "sim/core/assert.h"
#include "sim/core/parallel.h"

namespace vatbake::sim {
namespace {

constexpr double rounding = 0.5;
constexpr double on_corner = 1 - 1e-6;  // of a weight

/// Its rows are a triangle's first side, the side's normal within the triangle, and its normal.
Mat3 axes_of(const TrianglePoints& corners) {
  const Vec3 x = (corners[1] - corners[0]).normalized();
  const Vec3 z = area_vector(corners).normalized();
  const Vec3 y = z.cross(x);
  return {x.x, x.y, x.z, y.x, y.y, y.z, z.x, z.y, z.z};
}

/// The rotation that is nearest to a sum of rotations, by Newton's method for the polar form.
Mat3 nearest_rotation(Mat3 sum) {
  for (int round = 0; round < 3; ++round) {
    const Vec3 x = row_of(sum, 0);
    const Vec3 y = row_of(sum, 1);
    const Vec3 z = row_of(sum, 2);
    const std::array cofactors{y.cross(z), z.cross(x), x.cross(y)};
    const double size = std::sqrt((x.length2() + y.length2() + z.length2()) / 3);
    const double other_size =
        std::sqrt((cofactors[0].length2() + cofactors[1].length2() + cofactors[2].length2()) / 3);
    if (other_size == 0) return {};
    for (int i = 0; i < 3; ++i) {
      for (int k = 0; k < 3; ++k)
        sum[i][k] = (sum[i][k] / size + cofactors[static_cast<size_t>(i)][k] / other_size) / 2;
    }
  }
  return sum;
}

}  // namespace

Foot foot_of(const TriangleTree& tree, const Vec3& place) {
  const uint32_t triangle = tree.nearest(place).triangle;
  const TrianglePoints& corners = tree.triangles()[triangle];
  Vec3 weights = barycentric(corners, nearest_on_triangle(corners, place));
  for (int i = 0; i < 3; ++i) weights[i] = weights[i] < 1 - on_corner ? 0 : weights[i];
  return {triangle, weights / (weights.x + weights.y + weights.z)};
}

MeshCarrier::Turner::Turner(std::span<const Vec3> rest, std::vector<Face> its_faces)
    : faces(std::move(its_faces)) {
  for (const Face& face : faces) {
    const TrianglePoints corners = corners_of(rest, face);
    from_rest.push_back(axes_of(corners).transposed() * area_vector(corners).length());
  }
}

std::vector<Mat3> MeshCarrier::Turner::summed_turns(std::span<const Vec3> points) const {
  std::vector<Mat3> sums(points.size(), Mat3(0.0));
  for (size_t i = 0; i < faces.size(); ++i) {
    const Mat3 turn = from_rest[i] * axes_of(corners_of(points, faces[i]));
    for (const uint32_t corner : faces[i]) sums[corner] += turn;
  }
  return sums;
}

MeshCarrier::MeshCarrier(ClothSheet sheet, Mesh mesh)
    : sheet_(std::move(sheet)),
      mesh_(std::move(mesh)),
      feet_(mesh_.positions.size()),
      sheet_turner_(sheet_.points, sheet_.faces) {
  VATBAKE_ASSERT(!sheet_.faces.empty() && mesh_.joint_sets.empty());
  const TriangleTree tree(triangles_of(sheet_));
  parallel_for(feet_.size(), 256, [&](size_t i) { feet_[i] = foot_of(tree, mesh_.positions[i]); });
  std::map<std::array<float, 6>, uint32_t> firsts;
  for (uint32_t i = 0; i < feet_.size(); ++i) {
    const Vec3f place(mesh_.positions[i]);
    const Vec3f& normal = mesh_.normals[i];
    const std::array key{place.x, place.y, place.z, normal.x, normal.y, normal.z};
    shaded_.push_back(firsts.try_emplace(key, i).first->second);
    is_on_points_ = is_on_points_ && sheet_.points[point_under(i)] == mesh_.positions[i];
  }
  std::vector<Face> faces;
  for (const Triangle& triangle : mesh_.triangles) {
    const auto [a, b, c] = triangle.corners;
    faces.push_back({shaded_[a], shaded_[b], shaded_[c]});
  }
  mesh_turner_ = {mesh_.positions, std::move(faces)};
}

uint32_t MeshCarrier::point_under(size_t vertex) const {
  const auto& [triangle, weights] = feet_[vertex];
  const std::array shares{weights.x, weights.y, weights.z};
  return sheet_
      .faces[triangle][static_cast<size_t>(std::ranges::max_element(shares) - shares.begin())];
}

bool MeshCarrier::is_pinned(size_t vertex) const {
  const auto& [triangle, weights] = feet_[vertex];
  for (int k = 0; k < 3; ++k) {
    if (weights[k] > 0 && !sheet_.is_pinned[sheet_.faces[triangle][static_cast<size_t>(k)]])
      return false;
  }
  return true;
}

std::vector<Vec3> MeshCarrier::positions(std::span<const Vec3> points) const {
  VATBAKE_ASSERT(points.size() == sheet_.points.size());
  std::vector<Vec3> positions(feet_.size(), Vec3(0));
  if (is_on_points_) {
    for (size_t i = 0; i < feet_.size(); ++i) positions[i] = points[point_under(i)];
    return positions;
  }
  std::vector<Mat3> turns = sheet_turner_.summed_turns(points);
  std::ranges::transform(turns, turns.begin(), nearest_rotation);
  for (size_t i = 0; i < feet_.size(); ++i) {
    const auto& [triangle, weights] = feet_[i];
    const Face& face = sheet_.faces[triangle];
    const auto [a, b, c] = corners_of(sheet_.points, face);
    const Vec3 foot = a * weights.x + b * weights.y + c * weights.z;
    for (size_t k = 0; k < 3; ++k) {
      const Vec3 arm = mesh_.positions[i] - foot + (foot - sheet_.points[face[k]]) * rounding;
      positions[i] += (points[face[k]] + arm * turns[face[k]]) * weights[static_cast<int>(k)];
    }
  }
  return positions;
}

Mesh MeshCarrier::mesh_at(std::vector<Vec3> positions) const {
  VATBAKE_ASSERT(positions.size() == mesh_.positions.size());
  Mesh mesh = mesh_;
  mesh.positions = std::move(positions);
  const std::vector<Mat3> turns = mesh_turner_.summed_turns(mesh.positions);
  for (size_t i = 0; i < shaded_.size(); ++i) {
    const Mat3& turn = turns[shaded_[i]];
    if (const Vec3 normal = Vec3(mesh_.normals[i]) * turn; normal != Vec3(0))
      mesh.normals[i] = normal.normalized();
    if (!mesh.tangents.empty())
      mesh.tangents[i] =
          make_tangent(mesh.normals[i], xyz(mesh.tangents[i]) * turn, mesh.tangents[i].w);
  }
  return mesh;
}

}  // namespace vatbake::sim
