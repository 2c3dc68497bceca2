#include "sim/fracture/repair/stitch.h"

#include <algorithm>
#include <numeric>
#include <set>

#include "sim/core/disjoint_sets.h"
#include "sim/core/runs.h"
#include "sim/fracture/repair/t_junctions.h"
#include "sim/fracture/repair/winding.h"
#include "sim/fracture/shell/weld.h"

namespace vatbake::sim {
namespace {

bool is_degenerate(const TrianglePoints& corners, double tolerance) {
  const auto& [a, b, c] = corners;
  const double longest = std::max({(b - a).length(), (c - b).length(), (a - c).length()});
  return 2 * area_vector(corners).length() <= tolerance * longest;
}

Shell welded_facets(Mesh& mesh, double tolerance, Tally& tally) {
  const std::vector<uint32_t> welded = weld(mesh.positions, tolerance);
  for (size_t i = 0; i < welded.size(); ++i) {
    tally[Fix::welded] += mesh.positions[i] != mesh.positions[welded[i]] ? 1 : 0;
    mesh.positions[i] = mesh.positions[welded[i]];
  }
  Shell shell{mesh.positions};
  for (uint32_t i = 0; i < mesh.triangles.size(); ++i) {
    const auto [a, b, c] = mesh.triangles[i].corners;
    const Facet facet{{welded[a], welded[b], welded[c]}, {Surface::Kind::outside, i}};
    if (!is_degenerate(shell.corners_of(facet), tolerance / 100)) shell.facets.push_back(facet);
  }
  tally[Fix::degenerate] += mesh.triangles.size() - shell.facets.size();
  return shell;
}

/// The facets that repeat an earlier one's corners, winding and material.
std::vector<uint32_t> repeats_in(const Shell& shell, const Mesh& mesh) {
  std::vector<std::pair<std::pair<Corners, uint32_t>, uint32_t>> keyed;
  for (const Facet& facet : shell.facets) {
    Corners corners = facet.corners;
    std::rotate(corners.begin(), std::ranges::min_element(corners), corners.end());
    keyed.emplace_back(std::pair(corners, mesh.triangles[facet.surface.source].material),
                       keyed.size());
  }
  std::ranges::sort(keyed);
  std::vector<uint32_t> repeats;
  for (size_t i = 1; i < keyed.size(); ++i) {
    if (keyed[i].first == keyed[i - 1].first) repeats.push_back(keyed[i].second);
  }
  return repeats;
}

/// A repeated patch stays only where its rim shows it to be a face that two shells share.
void drop_doubles(Shell& shell, const Mesh& mesh, Tally& tally) {
  const std::vector<uint32_t> repeats = repeats_in(shell, mesh);
  if (repeats.empty()) return;
  std::set<Line> unmatched;
  for (const uint32_t edge : open_edges(shell))
    unmatched.emplace(shell.start_of(edge), shell.end_of(edge));
  Shell copies{shell.points};
  for (const uint32_t facet : repeats) copies.facets.push_back(shell.facets[facet]);
  const Twins twins = pair_edges(copies);

  std::vector<bool> is_dropped(shell.facets.size());
  for (const std::vector<uint32_t>& patch : connected_triangles(twins)) {
    size_t rim = 0;
    size_t unmatched_rim = 0;
    for (const uint32_t edge : edges_of(patch)) {
      rim += !twins[edge] ? 1 : 0;
      unmatched_rim += unmatched.count({copies.start_of(edge), copies.end_of(edge)});
    }
    for (const uint32_t copy : patch) is_dropped[repeats[copy]] = rim == 0 || unmatched_rim > 0;
  }
  std::vector<Facet> kept;
  for (size_t i = 0; i < shell.facets.size(); ++i) {
    if (!is_dropped[i]) kept.push_back(shell.facets[i]);
  }
  tally[Fix::doubled] += shell.facets.size() - kept.size();
  shell.facets = std::move(kept);
}

size_t count_crowded_edges(const Shell& shell) {
  std::vector<Line> lines;
  for (uint32_t edge = 0; edge < 3 * shell.facets.size(); ++edge)
    lines.push_back(std::minmax({shell.start_of(edge), shell.end_of(edge)}));
  std::ranges::sort(lines);
  size_t count = 0;
  for_each_run(lines, std::identity(), [&](auto same) { count += same.size() > 2 ? 1 : 0; });
  return count;
}

/// Gives each fan of facets round a point a copy of its own, so that shells which touch part.
void part_fans(Shell& shell, const Twins& twins) {
  DisjointSets fans(twins.size());
  for (uint32_t edge = 0; edge < twins.size(); ++edge) {
    if (twins[edge]) fans.join(edge, next_edge(twins[edge].index));
  }
  std::vector<Vec3> points;
  for (const std::vector<uint32_t>& fan : fans.sets()) {
    points.push_back(shell.points[shell.start_of(fan[0])]);
    for (const uint32_t edge : fan)
      shell.facets[edge / 3].corners[edge % 3] = static_cast<uint32_t>(points.size() - 1);
  }
  shell.points = std::move(points);
}

}  // namespace

std::vector<Shell> stitch(Mesh& mesh, std::span<const uint8_t> separations, Tally& tally) {
  const double tolerance = weld_tolerance(bounds_of(mesh.positions));
  Shell shell = welded_facets(mesh, tolerance, tally);
  drop_doubles(shell, mesh, tally);
  tally[Fix::t_junction] += split_at_t_junctions(shell, tolerance);
  tally[Fix::non_manifold] += count_crowded_edges(shell);
  Twins twins = pair_edges(shell);
  const auto number_at = [&](uint32_t edge) {
    return separations[shell.facets[edge / 3].surface.source];
  };
  for (uint32_t edge = 0; edge < twins.size() && !separations.empty(); ++edge) {
    if (twins[edge] && number_at(edge) != number_at(twins[edge].index)) twins[edge] = {};
  }
  tally[Fix::flipped] += wind_alike(shell, twins);
  part_fans(shell, twins);
  return components_of(shell);
}

}  // namespace vatbake::sim
