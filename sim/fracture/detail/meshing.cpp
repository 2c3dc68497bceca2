#include "sim/fracture/detail/meshing.h"

#include <meshoptimizer.h>

#include <algorithm>

#include "sim/core/assert.h"
#include "sim/core/runs.h"

namespace vatbake::sim {
namespace {

constexpr double same_value = 1e-6;

/// UVs are projected along the whole face's `normal`, upright on walls. Overlapping shells' faces
/// in one plane then match.
void add_inside_vertex(Mesh& mesh, const Vec3& point, const Vec3& normal, const Vec3& own_normal,
                       const InsideLook& look) {
  const Vec3 right =
      (std::abs(normal.y) > 0.99 ? Vec3(0, 0, -1) : Vec3(0, 1, 0)).cross(normal).normalized();
  const Vec3 from = (point - look.origin) * look.uv_density;
  mesh.positions.push_back(point);
  mesh.normals.emplace_back(own_normal);
  mesh.tangents.push_back(make_tangent(own_normal, right, 1));
  for (auto& set : mesh.uv_sets) set.emplace_back(0);
  mesh.uv_sets[0].back() = Vec2(from.dot(right), from.dot(right.cross(normal)));
  for (auto& set : mesh.color_sets) set.emplace_back(1);
  if (look.color) mesh.color_sets[0].back() = look.color(point);
}

void add_outside_vertex(Mesh& mesh, const Vec3& point, const Vec3& face_normal,
                        const Surface& surface, const Mesh& source) {
  const Triangle& triangle = source.triangles[surface.source];
  const TrianglePoints corners = corners_of(source, triangle);
  const bool is_lining = surface.kind == Surface::Kind::lining;
  // A lining must not stray from its triangle, into another part of an atlas.
  const Vec3 weights =
      barycentric(corners, is_lining ? nearest_on_triangle(corners, point) : point);
  Vec3 normal = Vec3(blend(source.normals, triangle, weights)).normalized();
  if (is_lining || normal == Vec3(0)) normal = face_normal;
  const bool was_turned_over = area_vector(corners).dot(face_normal) < 0;
  if (was_turned_over && normal.dot(face_normal) < 0) normal = -normal;

  mesh.positions.push_back(point);
  mesh.normals.emplace_back(normal);
  mesh.tangents.push_back(source.tangents.empty()
                              ? Vec4f(0)
                              : make_tangent(normal, xyz(blend(source.tangents, triangle, weights)),
                                             source.tangents[triangle.corners[0]].w));
  for (size_t set = 0; set < mesh.uv_sets.size(); ++set)
    mesh.uv_sets[set].push_back(blend(source.uv_sets[set], triangle, weights));
  if (source.color_sets.empty() && !mesh.color_sets.empty()) mesh.color_sets[0].emplace_back(1);
  for (size_t set = 0; set < source.color_sets.size(); ++set) {
    Vec4f& color =
        mesh.color_sets[set].emplace_back(blend(source.color_sets[set], triangle, weights));
    for (int i = 0; i < 4; ++i) color[i] = std::max(color[i], 0.0F);
  }
}

/// The vertex just added, or in its place one of `earlier` that it repeats.
uint32_t keep_if_new(Mesh& mesh, std::vector<uint32_t>& earlier) {
  for (const uint32_t vertex : earlier) {
    bool same = true;
    for_each_attribute(mesh, [&](const auto& values) {
      same = same && (values[vertex] - values.back()).length2() <= same_value * same_value;
    });
    if (!same) continue;
    for_each_attribute(mesh, [](auto& values) { values.pop_back(); });
    return vertex;
  }
  return earlier.emplace_back(mesh.positions.size() - 1);
}

void add_shell(Mesh& mesh, const Shell& shell, const Mesh& source, const InsideLook& inside) {
  std::vector<std::vector<uint32_t>> vertices_at(shell.points.size());
  for_each_run(shell.facets, &Facet::surface, [&](std::span<const Facet> face) {
    const Surface& surface = face[0].surface;
    const auto size = [&](const Facet& facet) { return shell.area_of(facet).length2(); };
    Vec3 normal = shell.area_of(*std::ranges::max_element(face, {}, size)).normalized();
    if (normal == Vec3(0)) normal = {0, 1, 0};
    for (const Facet& facet : face) {
      Triangle triangle{facet.corners, inside.material};
      if (!surface.is_inside()) triangle.material = source.triangles[surface.source].material;
      // A piece of several cell pieces can lie on both sides of one wall.
      const double side = shell.area_of(facet).dot(normal) < 0 ? -1 : 1;
      // A rough face is faceted. A flat one shares its normal exactly, and so its vertices.
      const Vec3 facing = shell.area_of(facet).normalized();
      const bool is_level = facing == Vec3(0) || std::abs(facing.dot(normal)) > 0.9995;
      const Vec3 own_normal = is_level ? normal * side : facing;
      for (uint32_t& corner : triangle.corners) {
        if (surface.is_inside()) {
          add_inside_vertex(mesh, shell.points[corner], normal * side, own_normal, inside);
        } else {
          add_outside_vertex(mesh, shell.points[corner], normal, surface, source);
        }
        corner = keep_if_new(mesh, vertices_at[corner]);
      }
      mesh.triangles.push_back(triangle);
    }
  });
}

Mesh in_cache_order(Mesh mesh) {
  std::ranges::stable_sort(mesh.triangles, {}, &Triangle::material);
  std::vector<Triangle> ordered;
  for_each_run(mesh.triangles, &Triangle::material, [&](std::span<const Triangle> run) {
    std::vector<uint32_t> indices;
    for (const Triangle& triangle : run)
      indices.insert(indices.end(), triangle.corners.begin(), triangle.corners.end());
    meshopt_optimizeVertexCache(indices.data(), indices.data(), indices.size(),
                                mesh.positions.size());
    for (size_t i = 0; i < indices.size(); i += 3)
      ordered.push_back({{indices[i], indices[i + 1], indices[i + 2]}, run[0].material});
  });
  return with_triangles(mesh, std::move(ordered));
}

}  // namespace

Mesh mesh_of_piece(std::span<const Fragment> fragments, const Mesh& source,
                   std::span<const InsideLook> looks) {
  VATBAKE_ASSERT(!source.uv_sets.empty() && !looks.empty());
  Mesh mesh;
  mesh.uv_sets.resize(source.uv_sets.size());
  mesh.color_sets.resize(std::max<size_t>(source.color_sets.size(), looks[0].color ? 1 : 0));
  for (const auto& [shell, index] : fragments) add_shell(mesh, shell, source, looks[index]);
  if (source.tangents.empty()) mesh.tangents.clear();
  return in_cache_order(std::move(mesh));
}

Mesh shape_of_piece(std::span<const Fragment> fragments, const Mesh& source,
                    uint32_t inside_material) {
  Shell all;
  for (const Fragment& fragment : fragments) append(all, fragment.shell);
  Mesh mesh;
  std::vector<Id<Vec3>> vertices(all.points.size());
  for (auto [corners, surface] : all.facets) {
    for (uint32_t& corner : corners) {
      if (!vertices[corner]) {
        vertices[corner] = Id<Vec3>(mesh.positions.size());
        mesh.positions.push_back(all.points[corner]);
      }
      corner = vertices[corner].index;
    }
    mesh.triangles.push_back({corners, surface.is_inside()
                                           ? inside_material
                                           : source.triangles[surface.source].material});
  }
  return mesh;
}

}  // namespace vatbake::sim
