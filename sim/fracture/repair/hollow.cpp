// The hollow is a union of convex rooms. Each grows from the deepest point that no room holds yet,
// and gets a wall against the nearest surface that is still in its way until none is, as IRIS
// grows free space (Deits and Tedrake, 2015). A convex room can be taken out of a shell exactly.
#include "sim/fracture/repair/hollow.h"

#include "sim/core/parallel.h"
#include "sim/fracture/shell/polyhedron.h"
#include "sim/fracture/shell/weld.h"
#include "sim/geometry/distance.h"
#include "sim/geometry/sampling.h"

namespace vatbake::sim {
namespace {

// Of the model's size.
constexpr double finest_patch = 0.02;  // the surface is judged to be buried or not in such patches
constexpr double least_wall = 0.035;   // that is picked when none is given
constexpr double seam_width = 1e-3;    // shells that are this close count as joined

constexpr size_t depth_probes = 20'000;
constexpr double usual_wall = 0.25;    // of the deepest point's depth
constexpr double thinnest_wall = 0.8;  // of what was asked for; the slack spares round rooms faces
constexpr double least_room = 0.004;   // of all that is deep enough
constexpr size_t most_rooms = 32;

struct DeepPoint {
  Vec3 position;
  double depth = 0;  // m
};

bool is_inside(const TriangleTree& shells, const Vec3& point) {
  return winding_of(shells.hits(point, slant)) > 0;
}

/// Adds the patches of a triangle that are not buried in any shell, joined again where all are so.
bool add_exposed(const TrianglePoints& corners, const TriangleTree& shells, double size,
                 std::vector<TrianglePoints>& exposed) {
  const size_t before = exposed.size();
  const auto [longest, halves] = halves_of(corners);
  if (longest > finest_patch * size) {
    const bool first = add_exposed(halves[0], shells, size, exposed);
    if (!add_exposed(halves[1], shells, size, exposed) || !first) return false;
  } else {
    const Vec3 lift = area_vector(corners).normalized() * (seam_width * size);
    const auto is_buried = [&](const Vec3& corner) {
      return is_inside(shells, mix(center_of(corners), corner, 0.8) + lift);
    };
    if (lift == Vec3(0) || std::all_of(corners.begin(), corners.end(), is_buried)) return false;
  }
  exposed.resize(before);
  exposed.push_back(corners);
  return true;
}

TriangleTree exposed_surface(const TriangleTree& shells, double size) {
  std::vector<std::vector<TrianglePoints>> patches(shells.triangles().size());
  parallel_for(patches.size(), 4,
               [&](size_t i) { add_exposed(shells.triangles()[i], shells, size, patches[i]); });
  std::vector<TrianglePoints> all;
  for (const auto& more : patches) all.insert(all.end(), more.begin(), more.end());
  return TriangleTree(std::move(all));
}

/// Deepest first.
std::vector<DeepPoint> inner_points(const TriangleTree& shells, const TriangleTree& exposed,
                                    const Box3& bounds) {
  std::vector<DeepPoint> points(depth_probes);
  parallel_for(points.size(), 256, [&](size_t i) {
    Random random(0, i);
    const Vec3 position = random_point(random, bounds);
    points[i] = {position, is_inside(shells, position) ? exposed.nearest(position).distance : 0};
  });
  std::erase_if(points, [](const DeepPoint& point) { return point.depth == 0; });
  std::ranges::stable_sort(points, std::greater(), &DeepPoint::depth);
  return points;
}

Polytope grow_room(const Vec3& seed, std::span<const TrianglePoints> surface, double wall,
                   const Box3& bounds) {
  std::vector<std::pair<double, const TrianglePoints*>> obstacles;
  for (const TrianglePoints& corners : surface)
    obstacles.emplace_back((nearest_on_triangle(corners, seed) - seed).length(), &corners);
  std::ranges::stable_sort(obstacles, {}, [](const auto& each) { return each.first; });

  Polytope room = box_polytope(bounds);
  std::vector<Plane> walls;
  for (const auto& [distance, obstacle] : obstacles) {
    const TrianglePoints& corners = *obstacle;
    const auto is_clear_of = [&](const Plane& plane) {
      return -reach_along(corners, -plane.normal) - plane.offset >= thinnest_wall * wall;
    };
    if (std::ranges::any_of(walls, is_clear_of)) continue;
    // Parallel to the surface if the seed lies well behind it, and otherwise across the way to it.
    Vec3 normal = area_vector(corners).normalized();
    if (normal.dot(corners[0] - seed) < std::max(0.5 * distance, 1.1 * wall))
      normal = (nearest_on_triangle(corners, seed) - seed).normalized();
    clip(room, walls.emplace_back(Plane{normal, -reach_along(corners, -normal) - wall}));
  }
  return room;
}

std::vector<Polytope> rooms_of(std::vector<DeepPoint> points, const TriangleTree& exposed,
                               double wall, const Box3& bounds) {
  std::erase_if(points, [&](const DeepPoint& point) { return point.depth < 1.3 * wall; });
  const double least = least_room * static_cast<double>(points.size());
  std::vector<Polytope> rooms;
  for (size_t tries = 0; !points.empty() && rooms.size() < most_rooms && tries < 3 * most_rooms;
       ++tries) {
    // Each room's walls are a hair thicker, so that no two rooms have a face in one plane.
    const double own_wall = wall * (1 + 0.004 * static_cast<double>(rooms.size()));
    Polytope room = grow_room(points[0].position, exposed.triangles(), own_wall, bounds);
    const size_t held = std::erase_if(points, [&](const DeepPoint& point) {
      return std::ranges::all_of(room.faces, [&](const Polytope::Face& face) {
        return face.plane.distance(point.position) < 0;
      });
    });
    if (static_cast<double>(held) > least && !room.faces.empty()) rooms.push_back(std::move(room));
  }
  return rooms;
}

/// Gives whether any room reached the shell.
bool take_out(std::span<const Polytope> rooms, double speck, Shell& shell) {
  Polyhedron polyhedron = polyhedron_of(shell, speck);
  bool is_changed = false;
  for (uint32_t i = 0; i < rooms.size(); ++i) {
    Polyhedron inside = polyhedron;
    for (uint32_t side = 0; side < rooms[i].faces.size(); ++side)
      clip(inside, rooms[i].faces[side].plane, {Surface::Kind::cap, i + 1, side});
    if (inside.edges.empty()) continue;
    for (Polyhedron::Edge& edge : inside.edges) std::swap(edge.from, edge.to);
    append(polyhedron, inside);
    cancel_overlaps(polyhedron, speck);
    is_changed = true;
  }
  if (is_changed) shell = shell_of(std::move(polyhedron), speck);
  return is_changed;
}

}  // namespace

double hollow_out(std::span<ClosedShell* const> shells, std::optional<double> thickness,
                  Tally& tally) {
  Shell all;
  for (const ClosedShell* closed : shells) append(all, closed->shell);
  if (all.facets.empty()) return 0;
  const Box3 bounds = bounds_of(all.points);
  const TriangleTree tree = tree_of(all);
  const TriangleTree exposed = exposed_surface(tree, longest_side(bounds));
  const std::vector<DeepPoint> points = inner_points(tree, exposed, bounds);
  // What is all planks and panes has no wall worth the name.
  const double deepest = points.empty() ? 0 : points[0].depth;
  const double wall =
      thickness.value_or(std::max(usual_wall * deepest, least_wall * longest_side(bounds)));
  const std::vector<Polytope> rooms = rooms_of(points, exposed, wall, bounds);

  std::vector<uint8_t> is_hollowed(shells.size());
  parallel_for(rooms.empty() ? 0 : shells.size(), 1, [&](size_t i) {
    is_hollowed[i] = take_out(rooms, speck_size(bounds), shells[i]->shell) ? 1 : 0;
  });
  for (const uint8_t is : is_hollowed) ++tally[is != 0 ? Fix::hollowed : Fix::too_thin_to_hollow];
  return rooms.empty() ? 0 : wall;
}

}  // namespace vatbake::sim
