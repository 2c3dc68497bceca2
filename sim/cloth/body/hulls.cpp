#include "sim/cloth/body/hulls.h"

#include <map>

#include "sim/cloth/body/surface.h"
#include "sim/core/parallel.h"
#include "sim/fracture/hulls/hull.h"

namespace vatbake::sim {
namespace {

constexpr double body_samples = 10'000;
constexpr int most_halvings = 6;
constexpr int most_halvings_for_volume = 3;
constexpr double worthwhile_volume = 0.75;  // of the two halves, as a share of the whole's
constexpr double shared_weight = 0.4;       // skin with this much of a node is in its hull too

struct Patch {
  std::vector<Vec3> points;
  Polytope hull;
  double volume = 0;

  Patch(std::vector<Vec3> its_points, double spacing)
      : points(std::move(its_points)), hull(convex_hull(points, spacing / 4)) {
    for (const auto& [plane, corners] : hull.faces) {
      for (size_t i = 2; i < corners.size(); ++i) {
        const TrianglePoints fan =
            corners_of(hull.vertices, {corners[0], corners[i - 1], corners[i]});
        volume -= area_vector(fan).length() * plane.distance(points[0]) / 3;
      }
    }
  }
};

/// The planes along the axes blunt sharp edges, from which the margin would reach far out.
Obstacle obstacle_of(const Polytope& hull) {
  Obstacle obstacle{.bounds = bounds_of(hull.vertices)};
  for (int i = 0; i < 27; ++i) {
    const Vec3 normal = Vec3(Imath::V3i(i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1)).normalized();
    if (normal != Vec3(0)) obstacle.planes.push_back({normal, reach_along(hull.vertices, normal)});
  }
  for (const Polytope::Face& face : hull.faces) obstacle.planes.push_back(face.plane);
  return obstacle;
}

/// The halves overlap a little, so that they leave no crack.
std::array<Patch, 2> halves_across(const Patch& patch, int axis, double spacing) {
  const double middle = bounds_of(patch.points).center()[axis];
  std::array<std::vector<Vec3>, 2> sides;
  for (const Vec3& point : patch.points) {
    if (point[axis] <= middle + spacing / 2) sides[0].push_back(point);
    if (point[axis] >= middle - spacing / 2) sides[1].push_back(point);
  }
  return {Patch(std::move(sides[0]), spacing), Patch(std::move(sides[1]), spacing)};
}

void add_hulls(const Patch& patch, std::span<const Vec3> outside, double spacing, int halvings,
               std::vector<Obstacle>& hulls) {
  Obstacle whole = obstacle_of(patch.hull);
  const bool traps = std::ranges::any_of(outside, [&](const Vec3& place) {
    return whole.bounds.intersects(place) && clearance(whole, place).distance < -spacing / 2;
  });
  std::optional<std::array<Patch, 2>> best;
  double least = traps ? std::numeric_limits<double>::infinity() : worthwhile_volume * patch.volume;
  const Vec3 size = whole.bounds.size();
  for (int axis = 0; axis < 3 && halvings < (traps ? most_halvings : most_halvings_for_volume);
       ++axis) {
    if (size[axis] < std::max(4 * spacing, 0.4 * longest_side(whole.bounds))) continue;
    std::array<Patch, 2> halves = halves_across(patch, axis, spacing);
    if (halves[0].volume + halves[1].volume >= least) continue;
    least = halves[0].volume + halves[1].volume;
    best = std::move(halves);
  }
  if (!best) return hulls.push_back(std::move(whole));
  for (const Patch& half : *best) add_hulls(half, outside, spacing, halvings + 1, hulls);
}

/// Points on a lattice over each triangle, by the nodes that move them.
std::map<size_t, std::vector<Vec3>> points_by_node(const MovingSurface& surface, const Box3& region,
                                                   double spacing) {
  std::map<size_t, std::vector<Vec3>> points;
  for (uint32_t index = 0; index < surface.mesh.triangles.size(); ++index) {
    const TrianglePoints corners = corners_of(surface.mesh, surface.mesh.triangles[index]);
    if (!region.intersects(bounds_of(corners))) continue;
    const auto steps = static_cast<int>(std::min(halves_of(corners).first / spacing + 1, 48.0));
    for (int i = 0; i <= steps; ++i) {
      for (int k = 0; i + k <= steps; ++k) {
        const Vec3 weights = Vec3(i, k, steps - i - k) / steps;
        const Movers movers = movers_at(surface, {index, weights});
        for (size_t m = 0; m < movers.size() && (m == 0 || movers[m].weight > shared_weight); ++m) {
          points[movers[m].joint].push_back(corners[0] * weights.x + corners[1] * weights.y +
                                            corners[2] * weights.z);
        }
      }
    }
  }
  return points;
}

}  // namespace

std::vector<Obstacle> fit_hulls(const Model& model, std::span<const size_t> nodes,
                                std::span<const Vec3> outside, const Box3& region) {
  std::vector<MovingSurface> surfaces;
  double area = 0;
  for (const size_t node : nodes) {
    for (const TrianglePoints& corners :
         triangles_of(surfaces.emplace_back(surface_of(model, std::span(&node, 1))).mesh))
      area += region.intersects(bounds_of(corners)) ? area_vector(corners).length() : 0;
  }
  if (area == 0) return {};
  const double spacing =
      std::max(std::sqrt(area / body_samples), 0.01 * longest_side(bounds_of(outside)));
  std::vector<std::pair<size_t, std::vector<Vec3>>> parts;
  for (const MovingSurface& surface : surfaces) {
    for (auto& [node, points] : points_by_node(surface, region, spacing))
      parts.emplace_back(node, std::move(points));
  }
  std::vector<std::vector<Obstacle>> by_part(parts.size());
  parallel_for(parts.size(), 1, [&](size_t i) {
    add_hulls(Patch(distinct(parts[i].second), spacing), outside, spacing, 0, by_part[i]);
  });
  std::vector<Obstacle> hulls;
  for (size_t i = 0; i < parts.size(); ++i) {
    for (Obstacle& hull : by_part[i]) {
      hull.node = parts[i].first;
      hull.name = '"' + model.nodes[parts[i].first].name + '"';
      hulls.push_back(std::move(hull));
    }
  }
  return hulls;
}

}  // namespace vatbake::sim
