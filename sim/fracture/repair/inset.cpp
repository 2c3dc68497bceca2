// Each point goes to where the moved planes round it meet, by least squares. An edge that this
// reverses is collapsed, and its ends are placed again as one.
#include "sim/fracture/repair/inset.h"

#include <Imath/ImathMatrixAlgo.h>

#include "sim/core/disjoint_sets.h"

namespace vatbake::sim {
namespace {

constexpr int most_rounds = 8;
constexpr double most_of_the_way = 0.45;  // to the far side, which may be coming the other way
constexpr double longest_mitre = 3;       // times the depth

/// `reach`, or less if the solid is not twice that thick along the ray.
double room_along(const TriangleTree& limits, const Vec3& origin, const Vec3& direction,
                  double reach) {
  for (const Hit& hit : limits.hits(origin, direction)) {
    if (!hit.is_front && hit.distance > 1e-3 * reach)
      return std::min(reach, most_of_the_way * hit.distance);
  }
  return reach;
}

/// Points that move as one, and the planes that they are to lie in.
struct Cluster {
  Vec3 middle{0};
  double members = 0;
  Mat3 normals{0.0};
  Vec3 pull{0};
  double weight = 0;

  void add_plane(const Vec3& normal, const Vec3& through, double share) {
    normals += Imath::outerProduct(normal, normal) * share;
    pull += normal * (normal.dot(through - middle) * share);
    weight += share;
  }

  /// Directions in which the planes hardly differ are left alone, or the point would run off.
  [[nodiscard]] Vec3 move() const {
    Mat3 matrix = normals;
    Vec3 values;
    Mat3 axes;
    Imath::jacobiEigenSolver(matrix, values, axes);
    Vec3 sum(0);
    for (int i = 0; i < 3; ++i) {
      const Vec3 axis(axes[0][i], axes[1][i], axes[2][i]);
      if (values[i] > 0.01 * weight) sum += axis * (axis.dot(pull) / values[i]);
    }
    return sum;
  }
};

double angle_at(const Shell& shell, uint32_t edge) {
  const Vec3& at = shell.points[shell.start_of(edge)];
  const Vec3 a = shell.points[shell.end_of(edge)] - at;
  const Vec3 b = shell.points[shell.end_of(next_edge(edge))] - at;
  return std::atan2(a.cross(b).length(), a.dot(b));
}

std::vector<Cluster> clusters_of(const Shell& shell, std::span<const double> depths,
                                 DisjointSets& joined) {
  std::vector<Cluster> clusters(shell.points.size());
  for (uint32_t i = 0; i < shell.points.size(); ++i) {
    Cluster& cluster = clusters[joined.find(i)];
    cluster.middle = mix(cluster.middle, shell.points[i], 1 / ++cluster.members);
  }
  for (uint32_t i = 0; i < shell.facets.size(); ++i) {
    const Vec3 normal = shell.area_of(shell.facets[i]).normalized();
    Corners corners = shell.facets[i].corners;
    const Vec3 through = shell.points[corners[0]] - normal * depths[i];
    for (uint32_t& corner : corners) corner = joined.find(corner);
    // A facet that has collapsed has a say only where nothing else does.
    const bool is_gone =
        corners[0] == corners[1] || corners[1] == corners[2] || corners[2] == corners[0];
    for (uint32_t k = 0; k < 3; ++k)
      clusters[corners[k]].add_plane(normal, through,
                                     angle_at(shell, 3 * i + k) * (is_gone ? 1e-4 : 1));
  }
  return clusters;
}

bool collapse_reversed_edges(const Shell& shell, std::span<const Vec3> moved,
                             DisjointSets& joined) {
  bool any = false;
  for (uint32_t edge = 0; edge < 3 * shell.facets.size(); ++edge) {
    const uint32_t from = shell.start_of(edge);
    const uint32_t to = shell.end_of(edge);
    if ((moved[to] - moved[from]).dot(shell.points[to] - shell.points[from]) >= 0) continue;
    joined.join(from, to);
    any = true;
  }
  return any;
}

}  // namespace

std::vector<Vec3> inset_points(const Shell& shell, double depth, const TriangleTree& limits) {
  std::vector<double> depths;
  for (const Facet& facet : shell.facets) {
    depths.push_back(room_along(limits, center_of(shell.corners_of(facet)),
                                -shell.area_of(facet).normalized(), depth));
  }
  DisjointSets joined(shell.points.size());
  std::vector<Vec3> moved(shell.points.size());
  for (int round = 0; round < most_rounds; ++round) {
    const std::vector<Cluster> clusters = clusters_of(shell, depths, joined);
    for (uint32_t i = 0; i < moved.size(); ++i) {
      if (joined.find(i) != i) {
        moved[i] = moved[joined.find(i)];
        continue;
      }
      const Vec3 move = clusters[i].move();
      const double reach = std::min(move.length(), longest_mitre * depth);
      moved[i] = clusters[i].middle + move.normalized() * room_along(limits, clusters[i].middle,
                                                                     move.normalized(), reach);
    }
    if (!collapse_reversed_edges(shell, moved, joined)) break;
  }
  return moved;
}

}  // namespace vatbake::sim
