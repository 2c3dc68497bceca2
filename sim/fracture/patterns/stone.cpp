// A power diagram. A few sites get a sphere that keeps the others out, and a weight that moves
// their walls out to that sphere. So each becomes one large, convex piece among the small ones.
#include "sim/core/random.h"
#include "sim/fracture/patterns/pattern.h"
#include "sim/geometry/point_tree.h"

namespace vatbake::sim {
namespace {

constexpr double large_share = 0.11;  // of the pieces
// How many sites of an even scatter one large piece takes the place of.
constexpr double fewest_swallowed = 2;
constexpr double most_swallowed = 5;

struct Sphere {
  Vec3 center;
  double radius = 0;
};

/// For the first few sites, in the metric's space. Where pieces are meant to be small, it is 0.
std::vector<Sphere> large_spheres(std::span<const Site> sites, const Mat3& metric, double variety,
                                  uint64_t seed) {
  std::vector<Vec3> points;
  for (const Site& site : sites) points.push_back(site.position * metric);
  const PointTree tree(points);
  const double wanted = large_share * variety * static_cast<double>(sites.size());
  Random random(~seed);
  std::vector<Sphere> spheres;
  for (size_t i = 0; i < static_cast<size_t>(wanted); ++i) {
    const auto swallowed =
        static_cast<size_t>(random.uniform(fewest_swallowed, most_swallowed + 1));
    const double radius =
        (points[tree.nearest(points[i], swallowed + 1).back()] - points[i]).length();
    spheres.push_back({points[i], sites[i].density > 2 ? 0 : radius});
  }
  return spheres;
}

}  // namespace

Pattern stone_pattern(const PatternInput& input, double variety) {
  const Mat3 metric =
      metric_of(input.settings.scatter.stretch_axis, input.settings.scatter.stretch);
  const std::vector<Site> sites =
      scatter(input.shells, input.source, 3 * input.count, input.settings.scatter, input.seed);
  const std::vector<Sphere> spheres =
      large_spheres(std::span(sites).first(input.count), metric, variety, input.seed);
  std::vector<Box3> boxes;
  for (const auto& [center, radius] : spheres) boxes.push_back(grown(center, radius));
  const BoxTree tree(boxes);

  Pattern pattern;
  std::vector<Vec3> positions;
  std::vector<double> radii;
  std::vector<bool> is_kept(spheres.size());
  for (size_t i = 0; i < sites.size() && positions.size() < input.count; ++i) {
    const Vec3 point = sites[i].position * metric;
    bool is_swallowed = false;
    tree.search(Box3(point), [&](uint32_t large) {
      is_swallowed = is_swallowed || (is_kept[large] && (point - spheres[large].center).length() <
                                                            spheres[large].radius);
    });
    if (is_swallowed) continue;
    if (i < spheres.size()) is_kept[i] = true;
    positions.push_back(sites[i].position);
    radii.push_back(i < spheres.size() ? 0.9 * spheres[i].radius : 0);
    pattern.densities.push_back(sites[i].density);
  }
  pattern.cells = voronoi_cells(positions, box_round(input.shells), metric, radii);
  return pattern;
}

}  // namespace vatbake::sim
