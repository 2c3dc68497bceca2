// Splits the surface by planes, greedily, as V-HACD and CoACD do, but with no voxels. Air within a
// hull is found by rays along the surface's normals.
#include "sim/fracture/hulls/decompose.h"

#include <algorithm>

#include "sim/fracture/hulls/hull.h"
#include "sim/geometry/triangle_tree.h"
#include "sim/scene/body.h"

namespace vatbake::sim {
namespace {

constexpr size_t most_probes = 300;  // for one hull

/// Part of the piece's surface, and its hull.
struct Patch {
  std::vector<TrianglePoints> triangles;
  Polytope hull;
  double error = 0;
  Vec3 air{0};   // where the error is
  Plane facing;  // the surface from which that was found
};

double distance_out(const Polytope& hull, const Vec3& origin, const Vec3& direction) {
  double distance = std::numeric_limits<double>::infinity();
  for (const auto& [plane, corners] : hull.faces) {
    const double closing = plane.normal.dot(direction);
    if (closing > 1e-9) distance = std::min(distance, -plane.distance(origin) / closing);
  }
  return distance;
}

std::vector<TrianglePoints> part_behind(std::span<const TrianglePoints> triangles,
                                        const Plane& plane, double slack) {
  std::vector<TrianglePoints> kept;
  std::vector<Vec3> polygon;
  for (const TrianglePoints& corners : triangles) {
    const std::array distances{plane.distance(corners[0]), plane.distance(corners[1]),
                               plane.distance(corners[2])};
    const auto [low, high] = std::ranges::minmax(distances);
    // One in the plane goes with the solid behind it.
    if (high <= slack && (low < -slack || area_vector(corners).dot(plane.normal) > 0))
      kept.push_back(corners);
    if (high <= slack || low >= -slack) continue;
    polygon.clear();
    for (size_t i = 0, j = 2; i < 3; j = i++) {
      if ((distances[i] > 0) != (distances[j] > 0))
        polygon.push_back(
            mix(corners[j], corners[i], distances[j] / (distances[j] - distances[i])));
      if (distances[i] <= 0) polygon.push_back(corners[i]);
    }
    for (size_t i = 2; i < polygon.size(); ++i)
      kept.push_back({polygon[0], polygon[i - 1], polygon[i]});
  }
  return kept;
}

class Splitter {
 public:
  Splitter(const Mesh& mesh, double tolerance, double thickness)
      : mesh_(mesh), tolerance_(tolerance), thickness_(thickness) {}

  [[nodiscard]] Patch patch_of(std::vector<TrianglePoints> triangles) const {
    std::vector<Vec3> points;
    for (const TrianglePoints& corners : triangles)
      points.insert(points.end(), corners.begin(), corners.end());
    return {std::move(triangles), convex_hull(distinct(points), thickness_)};
  }

  void measure(Patch& patch) {
    const size_t stride = patch.triangles.size() / most_probes + 1;
    for (size_t i = 0; i < patch.triangles.size(); i += stride) {
      const auto run =
          std::span(patch.triangles).subspan(i, std::min(stride, patch.triangles.size() - i));
      const TrianglePoints& corners = *std::max_element(
          run.begin(), run.end(),
          [](auto& a, auto& b) { return area_vector(a).length2() < area_vector(b).length2(); });
      const Vec3 normal = area_vector(corners).normalized();
      if (normal == Vec3(0)) continue;
      const Vec3 middle = center_of(corners);
      probe(patch, middle, normal);
      for (const Vec3& corner : corners) {
        if ((corner - middle).length() > tolerance_) probe(patch, mix(middle, corner, 0.8), normal);
      }
    }
  }

  /// The two halves whose hulls are smallest, of a few planes through the worst place.
  std::vector<Patch> split(const Patch& patch) {
    const Vec3& normal = patch.facing.normal;
    const Box3 box = bounds_of(patch.hull.vertices);
    Vec3 lengthwise(0);
    lengthwise[static_cast<int>(box.majorAxis())] = 1;
    const Vec3 across = normal.cross(wall_direction(patch)).normalized();
    std::vector<Plane> planes{patch.facing, {lengthwise, lengthwise.dot(box.center())}};
    for (const Vec3& axis : {normal, across, normal.cross(across)})
      planes.push_back({axis, axis.dot(patch.air)});

    std::vector<Patch> best;
    double least = std::numeric_limits<double>::infinity();
    for (const Plane& plane : planes) {
      auto behind = part_behind(patch.triangles, plane, 1e-3 * tolerance_);
      auto before = part_behind(patch.triangles, {-plane.normal, -plane.offset}, 1e-3 * tolerance_);
      if (behind.empty() || before.empty()) continue;
      std::vector halves{patch_of(std::move(behind)), patch_of(std::move(before))};
      const double a = mass_properties(std::span(&halves[0].hull, 1)).volume;
      const double b = mass_properties(std::span(&halves[1].hull, 1)).volume;
      // No one plane opens up a ring or a cup, so an even split is worth something in itself.
      const double cost = a + b + 0.1 * std::abs(a - b);
      if (cost < least) best = std::move(halves);
      least = std::min(least, cost);
    }
    for (Patch& half : best) measure(half);
    return best;
  }

 private:
  /// The normal of the hull's face that lies nearest the air.
  static Vec3 wall_direction(const Patch& patch) {
    const Vec3 nearest = std::ranges::max_element(patch.hull.faces, {}, [&](const auto& face) {
                           return face.plane.distance(patch.air);
                         })->plane.normal;
    const bool is_parallel = nearest.cross(patch.facing.normal).length() < 0.05;
    return is_parallel ? perpendicular(nearest) : nearest;
  }

  void probe(Patch& patch, const Vec3& point, const Vec3& normal) {
    double reach = distance_out(patch.hull, point, normal);
    if (reach <= std::max(patch.error, tolerance_)) return;
    if (!tree_) tree_.emplace(triangles_of(mesh_));  // a convex piece never needs it
    const std::vector<Hit> hits = tree_->hits(point + normal * (1e-3 * tolerance_), normal);
    if (winding_of(hits) > 0) return;  // buried in another shell
    if (!hits.empty()) reach = std::min(reach, hits[0].distance / 2);
    for (const double share : {1.0, 0.5}) {
      const Vec3 air = point + normal * (reach * share);
      const double error = tree_->nearest(air).distance;
      if (error <= patch.error) continue;
      patch.error = error;
      patch.air = air;
      patch.facing = {normal, normal.dot(point)};
    }
  }

  const Mesh& mesh_;
  double tolerance_;
  double thickness_;
  std::optional<TriangleTree> tree_;
};

}  // namespace

Decomposition decompose(const Mesh& mesh, double tolerance, size_t most_hulls, double thickness) {
  Splitter splitter(mesh, tolerance, thickness);
  std::vector patches{splitter.patch_of(triangles_of(mesh))};
  splitter.measure(patches[0]);
  const auto worst = [&] { return std::ranges::max_element(patches, {}, &Patch::error); };
  while (patches.size() < most_hulls && worst()->error > tolerance) {
    std::vector<Patch> halves = splitter.split(*worst());
    if (halves.empty()) break;
    *worst() = std::move(halves[0]);
    patches.push_back(std::move(halves[1]));
  }
  Decomposition result{.error = worst()->error};
  for (Patch& patch : patches) result.hulls.push_back(std::move(patch.hull));
  return result;
}

}  // namespace vatbake::sim
