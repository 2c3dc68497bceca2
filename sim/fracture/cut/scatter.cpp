// Many candidates are spread evenly, each weighted by what it stands for, and a weighted sample of
// them is drawn (Efraimidis and Spirakis, 2006). Unlike rejection, this is as quick for thin walls
// as for a block.
#include "sim/fracture/cut/scatter.h"

#include <Imath/ImathMatrixAlgo.h>

#include <algorithm>

#include "sim/scene/parallel.h"
#include "sim/scene/random.h"

namespace vatbake::sim {
namespace {

constexpr size_t candidates_per_site = 16;
constexpr size_t fewest_candidates = 500;

struct Candidate {
  Site site;
  double weight = 0;
};

/// Every solid's facets in one list.
struct Heap {
  std::vector<uint32_t> solids;
  std::vector<double> area_so_far;
  TriangleTree tree;
};

Heap heap_of(std::span<const Closed> solids) {
  std::vector<uint32_t> owners;
  std::vector<double> area_so_far;
  std::vector<TrianglePoints> triangles;
  double area = 0;
  for (uint32_t i = 0; i < solids.size(); ++i) {
    for (const Facet& facet : solids[i].shell.facets) {
      owners.push_back(i);
      area_so_far.push_back(area += solids[i].shell.area_of(facet).length());
      triangles.push_back(solids[i].shell.corners_of(facet));
    }
  }
  return {std::move(owners), std::move(area_so_far), TriangleTree(std::move(triangles))};
}

/// A point on the surface, or on a random chord inward from it. Such chords, weighted by their
/// length, fill a solid evenly. Where solids overlap they share the weight.
Candidate draw(const Heap& heap, Spread over, Random& random) {
  const auto index = static_cast<size_t>(
      std::ranges::lower_bound(heap.area_so_far, random.uniform(0, heap.area_so_far.back())) -
      heap.area_so_far.begin());
  const TrianglePoints& corners = heap.tree.triangles()[index];
  const Site start{random.in_triangle(corners), 1, heap.solids[index]};
  if (over == Spread::surface) return {start, 1};

  const Vec3 inward = (random.direction() - area_vector(corners).normalized()).normalized();
  std::vector<Hit> hits = heap.tree.hits(start.position, inward);
  const auto exit = std::ranges::find_if(hits, [&](const Hit& hit) {
    return !hit.is_front && hit.triangle != index && heap.solids[hit.triangle] == start.solid;
  });
  if (exit == hits.end()) return {start, 0};
  const double length = exit->distance;
  const double along = random.uniform(0, length);
  std::erase_if(hits, [&](const Hit& hit) { return hit.distance < along; });
  return {{start.position + inward * along, 1, start.solid},
          length / std::max(winding_of(hits), 1)};
}

double paint_at(const Vec3& point, const Mesh& source, const TriangleTree& tree,
                const ScatterSettings& settings) {
  const uint32_t index = tree.nearest(point).triangle;
  const TrianglePoints& corners = tree.triangles()[index];
  const Vec4f color = blend(source.color_sets[settings.paint_set], source.triangles[index],
                            barycentric(corners, nearest_on_triangle(corners, point)));
  return std::clamp<double>(color[static_cast<int>(settings.paint) - 1], 0, 1);
}

}  // namespace

std::vector<Site> scatter(std::span<const Closed> solids, const Mesh& source, size_t count,
                          const ScatterSettings& settings, uint64_t seed) {
  const Heap heap = heap_of(solids);
  std::optional<TriangleTree> painted;
  if (settings.paint != Channel::none && settings.paint_set < source.color_sets.size())
    painted.emplace(source);

  std::vector<Candidate> candidates(std::max(count * candidates_per_site, fewest_candidates));
  parallel_for(candidates.size(), 64, [&](size_t i) {
    Random random(seed, i);
    auto [site, weight] = draw(heap, settings.over, random);
    double heat = painted ? paint_at(site.position, source, *painted, settings) : 0;
    if (settings.impact) {
      const double away =
          (site.position - *settings.impact).length() / settings.impact_radius.value();
      heat = std::max(heat, std::exp(-away * away));
    }
    site.density = mix(1.0, settings.contrast, heat);
    // The wait for a first event at this rate. The shortest waits are the sample.
    candidates[i] = {site, -std::log(random.uniform(1e-300, 1)) / (weight * site.density + 1e-30)};
  });
  std::ranges::stable_sort(candidates, {}, &Candidate::weight);
  std::vector<Site> sites;
  for (size_t i = 0; i < count; ++i) sites.push_back(candidates[i].site);
  return sites;
}

Mat3 metric_of(const ScatterSettings& settings) {
  const Vec3 axis = settings.stretch_axis.normalized();
  return Mat3() + Imath::outerProduct(axis, axis) * (1 / settings.stretch - 1);
}

}  // namespace vatbake::sim
