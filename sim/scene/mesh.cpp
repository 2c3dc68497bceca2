#include "sim/scene/mesh.h"

#include <algorithm>
#include <cstring>
#include <map>
#include <numeric>
#include <string_view>
#include <tuple>
#include <utility>

namespace vatbake {
namespace {

template <class T>
std::vector<T> gather(const std::vector<T>& values, std::span<const uint32_t> indices) {
  std::vector<T> picked;
  if (values.empty()) return picked;
  picked.reserve(indices.size());
  for (const uint32_t index : indices) picked.push_back(values[index]);
  return picked;
}

/// Calls `visit` with each kind of set of the two meshes, and what stands in for a missing one.
template <class Other, class Visit>
void for_each_kind_of_set(Mesh& mesh, Other& other, Visit visit) {
  visit(mesh.uv_sets, other.uv_sets, Vec2f(0));
  visit(mesh.color_sets, other.color_sets, Vec4f(1));
  visit(mesh.joint_sets, other.joint_sets, Vec4f(0));
  visit(mesh.weight_sets, other.weight_sets, Vec4f(0));
  visit(mesh.morph_offsets, other.morph_offsets, Vec3f(0));
  visit(mesh.morph_normals, other.morph_normals, Vec3f(0));
  visit(mesh.dual_quaternion_sets, other.dual_quaternion_sets, 0.0F);
}

Mesh gather_vertices(const Mesh& mesh, std::span<const uint32_t> indices) {
  Mesh picked;
  picked.positions = gather(mesh.positions, indices);
  picked.normals = gather(mesh.normals, indices);
  picked.tangents = gather(mesh.tangents, indices);
  picked.morph_names = mesh.morph_names;
  for_each_kind_of_set(picked, mesh, [&](auto& own, const auto& sets, const auto&) {
    for (const auto& set : sets) own.push_back(gather(set, indices));
  });
  return picked;
}

template <class T>
void extend(std::vector<T>& values, const std::vector<T>& more) {
  values.insert(values.end(), more.begin(), more.end());
}

void add_tangents(Mesh& mesh) {
  std::vector<Vec3> along_u(mesh.positions.size(), Vec3(0));
  std::vector<Vec3> along_v = along_u;
  for (const Triangle& triangle : mesh.triangles) {
    if (mesh.uv_sets.empty()) break;
    const auto [a, b, c] = corners_of(mesh, triangle);
    const auto& uvs = mesh.uv_sets[0];
    const Vec2 ab = uvs[triangle.corners[1]] - uvs[triangle.corners[0]];
    const Vec2 ac = uvs[triangle.corners[2]] - uvs[triangle.corners[0]];
    const double sign = ab.cross(ac) < 0 ? -1 : 1;
    for (const uint32_t corner : triangle.corners) {
      along_u[corner] += ((b - a) * ac.y - (c - a) * ab.y) * sign;
      along_v[corner] += ((c - a) * ab.x - (b - a) * ac.x) * sign;
    }
  }
  for (size_t i = 0; i < mesh.positions.size(); ++i) {
    const Vec3 normal = mesh.normals[i];
    // The bitangent points up the image, which is against v.
    const bool mirrored = normal.cross(along_u[i]).dot(along_v[i]) > 0;
    mesh.tangents.push_back(make_tangent(normal, along_u[i], mirrored ? -1.0F : 1.0F));
  }
}

void add_attributes_of(const Mesh& other, Mesh& own) {
  const size_t count = own.positions.size();
  if (own.tangents.empty() && !other.tangents.empty()) add_tangents(own);
  if (own.morph_names.size() < other.morph_names.size()) own.morph_names = other.morph_names;
  for_each_kind_of_set(own, other, [&](auto& sets, const auto& others, const auto& filler) {
    while (sets.size() < others.size()) sets.emplace_back(count, filler);
  });
}

/// For each of `count` items, the index of the first item that is equal to it under `less`.
template <class Less>
std::vector<uint32_t> first_of_each_kind(size_t count, Less less) {
  std::vector<uint32_t> order(count);
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), less);
  std::vector<uint32_t> first(count);
  for (size_t i = 0; i < count; ++i) {
    first[order[i]] = i > 0 && !less(order[i - 1], order[i]) ? first[order[i - 1]] : order[i];
  }
  return first;
}

}  // namespace

std::vector<TrianglePoints> triangles_of(const Mesh& mesh) {
  std::vector<TrianglePoints> triangles;
  triangles.reserve(mesh.triangles.size());
  for (const Triangle& triangle : mesh.triangles) triangles.push_back(corners_of(mesh, triangle));
  return triangles;
}

Mesh mesh_of(const Polytope& polytope) {
  Mesh mesh{polytope.vertices};
  for (const auto& [plane, corners] : polytope.faces) {
    for (size_t i = 2; i < corners.size(); ++i)
      mesh.triangles.push_back({{corners[0], corners[i - 1], corners[i]}});
  }
  return flat_shaded(mesh);
}

Vec4f make_tangent(const Vec3& normal, const Vec3& along, float handedness) {
  const Vec3 flat = along - normal * normal.dot(along);
  const Vec3f unit(flat.length() > 1e-6 * along.length() ? flat.normalized()
                                                         : perpendicular(normal));
  return {unit.x, unit.y, unit.z, handedness};
}

Mesh transformed(Mesh mesh, const Mat4& matrix) {
  if (matrix == Mat4()) return mesh;
  const Vec3 x(matrix[0][0], matrix[0][1], matrix[0][2]);
  const Vec3 y(matrix[1][0], matrix[1][1], matrix[1][2]);
  const Vec3 z(matrix[2][0], matrix[2][1], matrix[2][2]);
  const float handedness = x.cross(y).dot(z) < 0 ? -1.0F : 1.0F;
  for (Vec3& position : mesh.positions) position *= matrix;
  for (auto& set : mesh.morph_offsets) {
    for (Vec3f& offset : set) offset = x * offset.x + y * offset.y + z * offset.z;
  }
  for (auto& set : mesh.morph_normals) {
    for (Vec3f& v : set) v = x.normalized() * v.x + y.normalized() * v.y + z.normalized() * v.z;
  }
  for (Vec3f& normal : mesh.normals) {
    // Cofactors, which unlike the inverse exist for a matrix that flattens.
    const Vec3 turned = y.cross(z) * normal.x + z.cross(x) * normal.y + x.cross(y) * normal.z;
    if (turned.length() > 0) normal = Vec3f(turned.normalized()) * handedness;
  }
  for (size_t i = 0; i < mesh.tangents.size(); ++i) {
    const Vec4f old = mesh.tangents[i];
    mesh.tangents[i] =
        make_tangent(mesh.normals[i], x * old.x + y * old.y + z * old.z, old.w * handedness);
  }
  if (handedness < 0) {
    for (Triangle& triangle : mesh.triangles) std::swap(triangle.corners[1], triangle.corners[2]);
  }
  return mesh;
}

void append(Mesh& mesh, Mesh more) {
  mesh.is_flat = more.is_flat && (mesh.is_flat || mesh.positions.empty());
  add_attributes_of(more, mesh);
  add_attributes_of(mesh, more);
  for (Triangle& triangle : more.triangles) {
    for (uint32_t& corner : triangle.corners)
      corner += static_cast<uint32_t>(mesh.positions.size());
  }
  extend(mesh.triangles, more.triangles);
  extend(mesh.positions, more.positions);
  extend(mesh.normals, more.normals);
  extend(mesh.tangents, more.tangents);
  for_each_kind_of_set(mesh, more, [](auto& sets, const auto& others, const auto&) {
    for (size_t i = 0; i < sets.size(); ++i) extend(sets[i], others[i]);
  });
}

Mesh with_triangles(const Mesh& mesh, std::vector<Triangle> triangles) {
  // Kept between calls, so that taking a small part of a large mesh costs little. An entry counts
  // only if `used` agrees with it.
  thread_local std::vector<uint32_t> new_index;
  new_index.resize(std::max(new_index.size(), mesh.positions.size()));
  std::vector<uint32_t> used;
  for (Triangle& triangle : triangles) {
    for (uint32_t& corner : triangle.corners) {
      uint32_t& index = new_index[corner];
      if (index >= used.size() || used[index] != corner) {
        index = static_cast<uint32_t>(used.size());
        used.push_back(corner);
      }
      corner = index;
    }
  }
  Mesh part = gather_vertices(mesh, used);
  part.triangles = std::move(triangles);
  return part;
}

Mesh without_repeated_vertices(const Mesh& mesh) {
  std::vector<size_t> hashes(mesh.positions.size());  // which settle most comparisons
  for_each_attribute(mesh, [&](const auto& values) {
    for (size_t i = 0; i < values.size(); ++i) {
      const std::string_view bytes(reinterpret_cast<const char*>(&values[i]), sizeof values[i]);
      hashes[i] = 31 * hashes[i] + std::hash<std::string_view>()(bytes);
    }
  });
  const auto first = first_of_each_kind(mesh.positions.size(), [&](uint32_t a, uint32_t b) {
    if (hashes[a] != hashes[b]) return hashes[a] < hashes[b];
    int order = 0;
    for_each_attribute(mesh, [&](const auto& values) {
      // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): equal bits are what is meant
      if (order == 0) order = std::memcmp(&values[a], &values[b], sizeof values[a]);
    });
    return order < 0;
  });
  std::vector<Triangle> triangles = mesh.triangles;
  for (Triangle& triangle : triangles) {
    for (uint32_t& corner : triangle.corners) corner = first[corner];
  }
  return with_triangles(mesh, std::move(triangles));
}

Mesh flat_shaded(const Mesh& mesh) {
  std::vector<uint32_t> corners;
  for (const Triangle& triangle : mesh.triangles) {
    corners.insert(corners.end(), triangle.corners.begin(), triangle.corners.end());
  }
  Mesh flat = gather_vertices(mesh, corners);
  flat.normals.clear();
  for (const Triangle& triangle : mesh.triangles) {
    const auto first = static_cast<uint32_t>(flat.normals.size());
    const Vec3 normal = area_vector(corners_of(mesh, triangle)).normalized();
    // Adding zero turns -0 into 0, so that equal normals have equal bits.
    flat.normals.resize(first + 3, normal == Vec3(0) ? Vec3f(0, 1, 0) : Vec3f(normal) + Vec3f(0));
    flat.triangles.push_back({{first, first + 1, first + 2}, triangle.material});
  }
  return flat;
}

std::vector<Mesh> split_by_material(const Mesh& mesh) {
  std::map<uint32_t, std::vector<Triangle>> groups;
  for (const Triangle& triangle : mesh.triangles) groups[triangle.material].push_back(triangle);
  std::vector<Mesh> parts;
  parts.reserve(groups.size());
  for (auto& [material, group] : groups) parts.push_back(with_triangles(mesh, std::move(group)));
  return parts;
}

std::vector<Vec3> distinct(std::span<const Vec3> positions) {
  const std::vector<uint32_t> first =
      first_of_each_kind(positions.size(), [&](uint32_t a, uint32_t b) {
        const Vec3& p = positions[a];
        const Vec3& q = positions[b];
        return std::tie(p.x, p.y, p.z) < std::tie(q.x, q.y, q.z);
      });
  std::vector<Vec3> kept;
  for (size_t i = 0; i < positions.size(); ++i) {
    if (first[i] == i) kept.push_back(positions[i]);
  }
  return kept;
}

}  // namespace vatbake
