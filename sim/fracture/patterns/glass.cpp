// Sites lie on rays from the point of impact, in rings that widen by a fixed ratio. The walls
// between two rays are then radial cracks, and those between two rings are ring cracks.
#include "sim/fracture/patterns/pattern.h"
#include "sim/fracture/shell/form.h"
#include "sim/geometry/distance.h"
#include "sim/geometry/sampling.h"

namespace vatbake::sim {
namespace {

constexpr double shard_length = 3.2;     // times its width
constexpr double innermost_ring = 0.12;  // of the distance to the pane's farthest corner
constexpr double widest_shards = 0.3;  // of that distance; beyond this the rings are evenly spaced
constexpr double ray_jitter = 0.3;     // of the angle between two rays
constexpr double ring_jitter = 0.07;   // of a shard's width
constexpr double dagger_share = 0.12;  // of shards, that run on through the next ring
constexpr size_t most_rays = 4096;

struct Web {
  Vec3 center;
  Vec3 normal;
  bool is_flat = true;
};

Web web_of(const Form& form, const TriangleTree& pane, const std::optional<Vec3>& at) {
  if (form.is_flat()) {
    const Vec3& normal = form.axes[2];
    Vec3 center =
        at.value_or(form.center + (form.axes[0] * 0.08 + form.axes[1] * 0.05) * form.size.y);
    // A blow somewhere else in the building says nothing of how this pane cracks.
    if ((center - form.center).length() > 3 * form.size.length()) center = form.center;
    return {center - normal * normal.dot(center - form.center), normal};
  }
  const Vec3 aim = at.value_or(form.center + Vec3(0, 0, form.size.length()));
  const TrianglePoints& hit = pane.triangles()[pane.nearest(aim).triangle];
  return {nearest_on_triangle(hit, aim), area_vector(hit).normalized(), false};
}

struct WebSite {
  Vec3 position;
  double radius = 0;
  uint32_t clump = 0;
};

/// On curved glass, the point that lies that far from the centre and as nearly that way as any.
Vec3 on_curved_glass(const Web& web, const TriangleTree& pane, const Vec3& way, double radius) {
  Vec3 best = web.center;
  double least = std::numeric_limits<double>::infinity();
  constexpr int steps = 24;
  for (int step = -steps / 2; step <= steps / 2; ++step) {
    const double dip = pi * step / steps;
    const Vec3 point = web.center + (way * std::cos(dip) - web.normal * std::sin(dip)) * radius;
    const double distance = pane.nearest(point).distance;
    if (distance < least) std::tie(best, least) = std::pair(point, distance);
  }
  return best;
}

std::vector<WebSite> web_sites(const Web& web, const TriangleTree& pane, size_t rays, double reach,
                               uint64_t seed) {
  const double between = 2 * pi / static_cast<double>(rays);
  const Vec3 first = perpendicular(web.normal);
  std::vector<WebSite> sites;
  for (size_t ray = 0; ray < rays; ++ray) {
    Random random(seed, ray);
    const double angle =
        between * (static_cast<double>(ray) + random.uniform(-ray_jitter, ray_jitter));
    const Vec3 way = rotate(axis_angle(web.normal, angle), first);
    bool goes_on = false;
    for (double ring = innermost_ring * reach; ring < reach;
         ring += shard_length * between * std::min(ring, widest_shards * reach)) {
      const double radius = ring * (1 + between * random.uniform(-ring_jitter, ring_jitter));
      const uint32_t clump = goes_on ? sites.back().clump : static_cast<uint32_t>(sites.size());
      sites.push_back(
          {web.is_flat ? web.center + way * radius : on_curved_glass(web, pane, way, radius),
           radius, clump});
      goes_on = !goes_on && random.uniform() < dagger_share;
    }
  }
  return sites;
}

}  // namespace

Pattern glass_pattern(const PatternInput& input) {
  Shell shell;
  for (const ClosedShell& closed : input.shells) append(shell, closed.shell);
  const Form form = form_of(shell);
  const TriangleTree pane = tree_of(shell);
  const Web web = web_of(form, pane, input.settings.at);
  double reach = 0;
  for (const Vec3& point : shell.points) reach = std::max(reach, (point - web.center).length());

  // The fewest rays that put enough shards on the pane. Sites beside it only shape the others.
  std::vector<WebSite> sites;
  for (size_t rays = 4, on_pane = 0; on_pane < input.count && rays < most_rays;
       rays += rays / 16 + 1) {
    sites = web_sites(web, pane, rays, reach, input.seed);
    on_pane = 0;
    for (size_t i = 0; i < sites.size(); ++i) {
      const double width = 2 * pi * sites[i].radius / static_cast<double>(rays);
      on_pane += sites[i].clump == i &&
                         pane.nearest(sites[i].position).distance <
                             0.3 * width + form.size.z / 2 * static_cast<double>(web.is_flat)
                     ? 1
                     : 0;
    }
  }

  Pattern pattern;
  std::vector<Vec3> positions;
  for (const auto& [position, radius, clump] : sites) {
    positions.push_back(position);
    pattern.densities.push_back(std::pow(reach / radius, 3));
    pattern.clumps.push_back(clump);
  }
  pattern.cells = voronoi_cells(positions, box_round(input.shells), {});
  return pattern;
}

}  // namespace vatbake::sim
