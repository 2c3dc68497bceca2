// Many candidates are spread evenly, each weighted by what it stands for, and a weighted sample of
// them is drawn (Efraimidis and Spirakis, 2006). Unlike rejection, this is as quick for thin walls
// as for a block.
#include "sim/fracture/patterns/scatter.h"

#include <Imath/ImathMatrixAlgo.h>

#include <algorithm>

#include "sim/core/parallel.h"
#include "sim/geometry/sampling.h"
#include "sim/settings/codecs.h"

namespace vatbake::sim {
namespace {

constexpr size_t candidates_per_site = 16;
constexpr size_t fewest_candidates = 500;

constexpr double mixed_power = 0.6;  // of a chord's length; under 1 favours spires and thin walls

struct Candidate {
  Site site;
  double weight = 0;
};

/// Every shell's facets in one list.
struct AllFacets {
  std::vector<uint32_t> owners;  // the shell of each
  std::vector<double> area_so_far;
  TriangleTree tree;
};

AllFacets all_facets_of(std::span<const ClosedShell> shells) {
  std::vector<uint32_t> owners;
  std::vector<double> area_so_far;
  std::vector<TrianglePoints> triangles;
  double area = 0;
  for (uint32_t i = 0; i < shells.size(); ++i) {
    for (const Facet& facet : shells[i].shell.facets) {
      owners.push_back(i);
      area_so_far.push_back(area += shells[i].shell.area_of(facet).length());
      triangles.push_back(shells[i].shell.corners_of(facet));
    }
  }
  return {std::move(owners), std::move(area_so_far), TriangleTree(std::move(triangles))};
}

/// A point on the surface, or on a random chord inward from it. Such chords, weighted by their
/// length, fill a shell evenly. Where shells overlap they share the weight.
Candidate draw(const AllFacets& all, Spread over, Random& random) {
  const auto index = static_cast<size_t>(
      std::ranges::lower_bound(all.area_so_far, random.uniform(0, all.area_so_far.back())) -
      all.area_so_far.begin());
  const TrianglePoints& corners = all.tree.triangles()[index];
  const Site start{random_point(random, corners), 1, all.owners[index]};
  if (over == Spread::surface) return {start, 1};

  const Vec3 inward = (random_direction(random) - area_vector(corners).normalized()).normalized();
  std::vector<Hit> hits = all.tree.hits(start.position, inward);
  const auto exit = std::ranges::find_if(hits, [&](const Hit& hit) {
    return !hit.is_front && hit.triangle != index && all.owners[hit.triangle] == start.shell_index;
  });
  if (exit == hits.end()) return {start, 0};
  const double length = exit->distance;
  const double along = random.uniform(0, length);
  std::erase_if(hits, [&](const Hit& hit) { return hit.distance < along; });
  return {{start.position + inward * along, 1, start.shell_index},
          (over == Spread::volume ? length : std::pow(length, mixed_power)) /
              std::max(winding_of(hits), 1)};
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

Settings settings_of(ScatterSettings& scatter) {
  using namespace codec;
  return {
      {"scatter.over", scatter.over, choice<Spread>({"auto", "volume", "surface"}),
       "Where pieces' centres lie. The volume gives even pieces. The surface gives small pieces on "
       "details, and wedges within. Auto is between the two."},
      {"scatter.variety", scatter.variety, number(0, 2),
       "How mixed the sizes of stone are. 0 is even, and 1 is a few large pieces among many small "
       "ones."},
      {"scatter.paint", scatter.paint, choice<Channel>({"none", "red", "green", "blue", "alpha"}),
       "The channel of vertex colour that is painted toward 1 where pieces are to be small."},
      {"scatter.paint_set", scatter.paint_set, whole<size_t>(0, 7),
       "Which set of vertex colours scatter.paint reads, counted from 0."},
      {"scatter.impact", scatter.impact, or_none(vec3(-far, far, metres)),
       "A point where the model is hit. Pieces are small round it."},
      {"scatter.impact_radius", scatter.impact_radius, or_auto(number(1e-4, far, metres)),
       "How far from scatter.impact the pieces are small. By default 15% of the model's size."},
      {"scatter.contrast", scatter.contrast, number(0.001, 1000),
       "How many times as many pieces there are at full paint, or at the impact."},
      {"scatter.stretch", scatter.stretch, number(0.05, 20),
       "Lengthens pieces along an axis. Above 1 gives splinters, and below 1 slabs."},
      {"scatter.stretch_axis", scatter.stretch_axis, direction(),
       "The axis along which scatter.stretch lengthens pieces."},
  };
}

std::vector<Site> scatter(std::span<const ClosedShell> shells, const Mesh& source, size_t count,
                          const ScatterSettings& settings, uint64_t seed) {
  const AllFacets all = all_facets_of(shells);
  std::optional<TriangleTree> painted;
  if (settings.paint != Channel::none && settings.paint_set < source.color_sets.size())
    painted.emplace(triangles_of(source));

  std::vector<Candidate> candidates(std::max(count * candidates_per_site, fewest_candidates));
  parallel_for(candidates.size(), 64, [&](size_t i) {
    Random random(seed, i);
    auto [site, weight] = draw(all, settings.over, random);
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

}  // namespace vatbake::sim
