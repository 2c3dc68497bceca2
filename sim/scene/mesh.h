// Triangles with the vertex attributes that a game uses.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "sim/geometry/math.h"
#include "sim/geometry/polytope.h"

namespace vatbake {

struct Triangle {
  std::array<uint32_t, 3> corners{};  // anticlockwise, seen from outside
  uint32_t material = 0;
};

/// Each attribute has one entry for each position. Only tangents may be absent.
struct Mesh {
  std::vector<Vec3> positions;
  std::vector<Vec3f> normals;
  std::vector<Vec4f> tangents;                 // w is ±1: bitangent = w · normal × tangent
  std::vector<std::vector<Vec2f>> uv_sets;     // v runs down the image, as in glTF
  std::vector<std::vector<Vec4f>> color_sets;  // linear RGBA
  std::vector<Triangle> triangles;

  std::vector<std::vector<Vec4f>> joint_sets;     // indices into a skin, four a set
  std::vector<std::vector<Vec4f>> weight_sets;    // of those joints; they sum to 1, largest first
  std::vector<std::vector<Vec3f>> morph_offsets;  // one set for each morph target
  std::vector<std::vector<Vec3f>> morph_normals;  // one set for each, to add to the normal
  std::vector<std::string> morph_names;
  // One set or none: how far each vertex is skinned by dual quaternions and not matrices, 0 to 1.
  std::vector<std::vector<float>> dual_quaternion_sets;
  bool is_flat = false;  // no triangles share a vertex, and a morph gives each its new normal
};

/// Calls `visit` with each array of vectors that the mesh has, positions first.
template <class AnyMesh, class Visit>
void for_each_attribute(AnyMesh& mesh, Visit&& visit) {
  visit(mesh.positions);
  visit(mesh.normals);
  if (!mesh.tangents.empty()) visit(mesh.tangents);
  for (auto& set : mesh.uv_sets) visit(set);
  for (auto& set : mesh.color_sets) visit(set);
  for (auto* sets : {&mesh.joint_sets, &mesh.weight_sets}) {
    for (auto& set : *sets) visit(set);
  }
  for (auto* sets : {&mesh.morph_offsets, &mesh.morph_normals}) {
    for (auto& set : *sets) visit(set);
  }
}

[[nodiscard]] inline TrianglePoints corners_of(const Mesh& mesh, const Triangle& triangle) {
  const auto [a, b, c] = triangle.corners;
  return {mesh.positions[a], mesh.positions[b], mesh.positions[c]};
}

[[nodiscard]] std::vector<TrianglePoints> triangles_of(const Mesh& mesh);

/// Flat-shaded.
[[nodiscard]] Mesh mesh_of(const Polytope& polytope);

/// An attribute at the point of a triangle that has these barycentric weights.
template <class T>
[[nodiscard]] T blend(const std::vector<T>& values, const Triangle& triangle, const Vec3& weights) {
  const auto [a, b, c] = triangle.corners;
  const Imath::Vec3<typename T::BaseType> share(weights);
  return values[a] + (values[b] - values[a]) * share.y + (values[c] - values[a]) * share.z;
}

/// A unit tangent at a right angle to `normal`, as near to `along` as can be.
[[nodiscard]] Vec4f make_tangent(const Vec3& normal, const Vec3& along, float handedness);

/// Moves a mesh. A mirroring matrix also reverses the winding, so that outside stays outside.
[[nodiscard]] Mesh transformed(Mesh mesh, const Mat4& matrix);

/// Adds `more` to `mesh`. An attribute that only one has is filled in for the other: white,
/// UVs of zero, tangents that follow the first UV set.
void append(Mesh& mesh, Mesh more);

/// These triangles of `mesh`, with only the vertices that they use, in order of first use.
[[nodiscard]] Mesh with_triangles(const Mesh& mesh, std::vector<Triangle> triangles);

/// Joins vertices that are equal in every attribute, and drops unused ones.
[[nodiscard]] Mesh without_repeated_vertices(const Mesh& mesh);

/// Gives each triangle vertices of its own, with its own normal.
[[nodiscard]] Mesh flat_shaded(const Mesh& mesh);

/// One mesh for each material in use, in the materials' order.
[[nodiscard]] std::vector<Mesh> split_by_material(const Mesh& mesh);

[[nodiscard]] std::vector<Vec3> distinct(std::span<const Vec3> positions);

}  // namespace vatbake
