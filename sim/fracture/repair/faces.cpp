#include "sim/fracture/repair/faces.h"

#include <algorithm>
#include <numeric>

namespace vatbake::sim {
namespace {

constexpr double same_attribute = 1e-5;  // a twenty-fifth of a texel of a 4K image

bool carries_on(const Mesh& mesh, const Triangle& from, const Triangle& to) {
  bool same = from.material == to.material;
  for (const uint32_t vertex : to.corners) {
    if (!same) break;
    const Vec3 weights = barycentric(corners_of(mesh, from), mesh.positions[vertex]);
    for_each_attribute(mesh, [&](const auto& values) {
      same = same && (blend(values, from, weights) - values[vertex]).length() <= same_attribute;
    });
  }
  return same;
}

bool is_same_face(const Shell& shell, const Facet& seed, const Facet& other, const Mesh& source,
                  double tolerance) {
  if (seed.surface.kind != other.surface.kind) return false;
  const Vec3 normal = shell.area_of(seed).normalized();
  if (normal.dot(shell.area_of(other)) <= 0) return false;
  for (const Vec3& corner : shell.corners_of(other)) {
    if (std::abs(normal.dot(corner - shell.points[seed.corners[0]])) > tolerance) return false;
  }
  if (seed.surface.is_inside() || seed.surface.source == other.surface.source) return true;
  return seed.surface.kind == Surface::Kind::outside &&
         carries_on(source, source.triangles[seed.surface.source],
                    source.triangles[other.surface.source]);
}

}  // namespace

void tag_faces(Shell& shell, const Mesh& source, double tolerance) {
  const Twins twins = pair_edges(shell);
  // Largest first, as a large triangle's plane and attributes are the most exact.
  std::vector<std::pair<double, uint32_t>> order;
  for (const Facet& facet : shell.facets)
    order.emplace_back(-shell.area_of(facet).length2(), order.size());
  std::ranges::sort(order);
  std::vector<bool> is_tagged(shell.facets.size());
  for (const auto& [size, seed] : order) {
    if (is_tagged[seed]) continue;
    is_tagged[seed] = true;
    shell.facets[seed].surface.serial = seed;
    for (std::vector waiting{seed}; !waiting.empty();) {
      const uint32_t facet = waiting.back();
      waiting.pop_back();
      for (const EdgeId twin : std::span(twins).subspan(size_t{3} * facet, 3)) {
        if (!twin || is_tagged[twin.index / 3]) continue;
        Facet& other = shell.facets[twin.index / 3];
        if (!is_same_face(shell, shell.facets[seed], other, source, tolerance)) continue;
        other.surface = shell.facets[seed].surface;
        is_tagged[waiting.emplace_back(twin.index / 3)] = true;
      }
    }
  }
}

}  // namespace vatbake::sim
