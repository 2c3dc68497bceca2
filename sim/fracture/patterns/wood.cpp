// Voronoi cells that are drawn out along the grain are fibres with pointed ends. A splinter is a
// bundle of a few, so its sides are smooth and its ends are jagged.
#include <map>

#include "sim/core/runs.h"
#include "sim/fracture/patterns/pattern.h"
#include "sim/fracture/shell/form.h"
#include "sim/fracture/shell/polyhedron.h"
#include "sim/geometry/point_tree.h"

namespace vatbake::sim {
namespace {

constexpr size_t fibres_a_splinter = 3;
constexpr double fibre_stretch = 13;
constexpr double splinter_stretch = 9;

constexpr double least_filled = 0.45;  // of its box; a shell that fills less may be several boards
constexpr double least_gain = 0.12;    // of the area across the grain, for a split to be worth it
constexpr size_t most_faces_tried = 24;

/// Leaves out the faces that splits have made, so that they count neither for nor against one.
double area_across_grain(Shell shell) {
  std::erase_if(shell.facets,
                [](const Facet& facet) { return facet.surface.kind == Surface::Kind::joint; });
  return shell.facets.empty() ? 0 : form_of(shell).facing.x;
}

/// Boards meet at the planes of their faces, and branches at any plane.
std::vector<Plane> likely_joints(const Shell& shell, const Form& form, double speck) {
  std::vector<Facet> facets = shell.facets;
  std::ranges::stable_sort(facets, std::greater(),
                           [&](const Facet& facet) { return shell.area_of(facet).length2(); });
  std::vector<Plane> planes;
  for (size_t i = 0; i < facets.size() && planes.size() < most_faces_tried; ++i) {
    const Vec3 normal = shell.area_of(facets[i]).normalized();
    const Plane plane{normal, normal.dot(shell.points[facets[i].corners[0]]) + 20 * speck};
    const auto is_same = [&](const Plane& other) {
      return other.normal.dot(normal) > 0.999 &&
             std::abs(other.offset - plane.offset) < 0.01 * form.size.x;
    };
    if (reach_along(shell.points, normal) > plane.offset + 0.05 * form.size.x &&
        std::ranges::none_of(planes, is_same))
      planes.push_back(plane);
  }
  for (int i = 0; i < 3; ++i) {
    const Vec3& axis = form.axes[static_cast<size_t>(i)];
    for (const double share : {-0.27, 0.013, 0.23})
      planes.push_back({axis, axis.dot(form.center) + share * form.size[i]});
  }
  return planes;
}

/// The boards that the best plane leaves, or none if it is one board already.
std::vector<Shell> best_split(const Shell& shell, uint32_t serial, double speck) {
  const Form form = form_of(shell);
  if (volume_of(shell) > least_filled * form.box_volume()) return {};
  const Polyhedron whole = polyhedron_of(shell, speck);
  std::vector<Shell> best;
  double least = (1 - least_gain) * area_across_grain(shell);
  for (const Plane& plane : likely_joints(shell, form, speck)) {
    std::vector<Shell> boards;
    for (const double side : {1, -1}) {
      Polyhedron half = whole;
      clip(half, {plane.normal * side, plane.offset * side}, {Surface::Kind::joint, 0, serial});
      std::ranges::move(components_of(shell_of(std::move(half), speck)),
                        std::back_inserter(boards));
    }
    double across = 0;
    for (const Shell& board : boards) across += area_across_grain(board);
    // A negative volume is a hollow, which must stay with the shell round it.
    const auto is_scrap = [&](const Shell& board) {
      return volume_of(board) < 0.01 * volume_of(shell);
    };
    if (across >= least || std::ranges::any_of(boards, is_scrap)) continue;
    least = across;
    best = std::move(boards);
  }
  return best;
}

}  // namespace

std::vector<ClosedShell> boards_of(const ClosedShell& closed, size_t most, double speck) {
  std::vector<Shell> waiting{closed.shell};
  std::vector<ClosedShell> boards;
  for (uint32_t serial = 0; !waiting.empty(); ++serial) {
    const auto largest =
        std::ranges::max_element(waiting, {}, [](const Shell& shell) { return area_of(shell); });
    Shell shell = std::move(*largest);
    waiting.erase(largest);
    const size_t others = boards.size() + waiting.size();
    std::vector<Shell> parts =
        others + 2 <= most ? best_split(shell, serial, speck) : std::vector<Shell>();
    if (parts.empty() || others + parts.size() > most) {
      boards.push_back({std::move(shell), closed.was_open, closed.source, closed.made_of});
    } else {
      std::ranges::move(parts, std::back_inserter(waiting));
    }
  }
  return boards;
}

Pattern wood_pattern(const PatternInput& input) {
  const Vec3 grain = form_of(input.shells[0].shell).grain();
  const std::vector<Site> sites =
      scatter(input.shells, input.source, fibres_a_splinter * input.count, input.settings.scatter,
              input.seed);
  const Mat3 metric = metric_of(grain, splinter_stretch);
  std::vector<Vec3> positions;
  std::vector<Vec3> squashed;
  for (const Site& site : sites) squashed.push_back(positions.emplace_back(site.position) * metric);

  // Centres that keep their distance make splinters of like width, and so none is stubby.
  std::vector<Vec3> centers;
  for (const size_t i : spread_out(squashed, input.count)) centers.push_back(squashed[i]);
  const PointTree tree(centers);
  Pattern pattern{
      voronoi_cells(positions, box_round(input.shells), metric_of(grain, fibre_stretch))};
  for (size_t i = 0; i < sites.size(); ++i) {
    pattern.densities.push_back(sites[i].density);
    pattern.clumps.push_back(tree.nearest(squashed[i], 1)[0]);
  }
  return pattern;
}

}  // namespace vatbake::sim
