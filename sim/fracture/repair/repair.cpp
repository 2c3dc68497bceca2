#include "sim/fracture/repair/repair.h"

#include <algorithm>
#include <utility>

#include "sim/fracture/repair/exposure.h"
#include "sim/fracture/repair/faces.h"
#include "sim/fracture/repair/stitch.h"
#include "sim/fracture/repair/thicken.h"
#include "sim/fracture/weld.h"
#include "sim/scene/parallel.h"

namespace vatbake::sim {
namespace {

constexpr double no_thickness = 1e-4;  // of a shell's width
constexpr double sheet_like = 0.5;     // caps of this share of a shell's area: it is no box

double thickness_for(const Shell& sheet, const Scenery& scenery, const RepairSettings& settings) {
  return settings.sheet_thickness.value_or(
      std::min(0.015 * scenery.size, 0.025 * std::sqrt(area_of(sheet))));
}

/// Negative for a shell that is inside out, and near 0 for one that is flat.
double plumpness(const Shell& shell) {
  return volume_of(shell) / std::pow(area_of(shell), 1.5);
}

Shell with_caps(Shell shell, std::span<const Cap> caps) {
  for (const Cap& cap : caps) {
    for (const Corners& corners : cap.triangles)
      shell.facets.push_back({corners, {Surface::Kind::cap}});
  }
  return shell;
}

/// Caps an open shell if that makes a solid and spoils nothing, and otherwise thickens it.
Shell close(const Shell& open, const Rim& rim, const Scenery& scenery,
            const RepairSettings& settings, Tally& tally) {
  const std::vector<Cap> caps = caps_for(open, rim);
  Shell capped = with_caps(open, caps);
  std::map<Exposure, size_t> exposures;
  for (const Cap& cap : caps)
    ++exposures[exposure_of(cap, open, rim, scenery.triangles, scenery.size)];
  const size_t in_view = caps.size() - exposures[Exposure::hidden];

  const bool is_judged = settings.holes != Holes::cap;
  const bool is_sheet =
      plumpness(capped) < no_thickness ||
      (is_judged && in_view > 0 && area_of(capped) > (1 + sheet_like) * area_of(open));
  const bool has_opening =
      settings.holes == Holes::keep ? in_view > 0 : exposures[Exposure::covers] > 0;
  if (is_sheet || (is_judged && has_opening)) {
    ++tally[is_sheet ? Fix::sheet : Fix::opening];
    const bool is_wall = !is_sheet && settings.hollow > 0;
    return thickened(open, is_wall ? settings.hollow : thickness_for(open, scenery, settings),
                     scenery.triangles);
  }
  for (const Cap& cap : caps) ++tally[cap.is_flat ? Fix::flat_cap : Fix::bent_cap];
  tally[Fix::exposed_cap] += in_view;
  return capped;
}

Closed closed(Shell shell, const Scenery& scenery, const RepairSettings& settings, Tally& tally) {
  if (const Rim rim = rim_of(shell); !rim.empty())
    return {close(shell, rim, scenery, settings, tally), true};
  if (std::abs(plumpness(shell)) > no_thickness / 100) return {std::move(shell)};
  ++tally[Fix::sheet];
  return {inflated(shell, thickness_for(shell, scenery, settings)), true};
}

bool holds(const Shell& outer, const Shell& inner) {
  const Box3 box = bounds_of(outer.points);
  const Box3 inner_box = bounds_of(inner.points);
  if (!box.intersects(inner_box.min) || !box.intersects(inner_box.max)) return false;
  const TriangleTree tree = tree_of(outer);
  return std::ranges::all_of(inner.facets, [&](const Facet& facet) {
    return winding_of(tree.hits(center_of(inner.corners_of(facet)), slant)) > 0;
  });
}

/// An inside-out shell within another is its hollow, and must be cut with it. Any other is a slip.
void settle_inside_out(std::vector<Closed>& solids, Tally& tally) {
  std::vector<std::pair<double, size_t>> by_size;
  for (const Closed& solid : solids)
    by_size.emplace_back(-std::abs(volume_of(solid.shell)), by_size.size());
  std::ranges::sort(by_size);
  for (auto inner = by_size.begin(); inner != by_size.end(); ++inner) {
    Shell& shell = solids[inner->second].shell;
    if (solids[inner->second].was_open || volume_of(shell) >= 0) continue;
    const auto outer =
        std::find_if(std::reverse_iterator(inner), by_size.rend(), [&](const auto& other) {
          return other.first < 1.001 * inner->first && holds(solids[other.second].shell, shell);
        });
    if (outer == by_size.rend()) {
      for (Facet& facet : shell.facets) turn_over(facet);
      ++tally[Fix::inside_out];
    } else {
      append(solids[outer->second].shell, std::exchange(shell, {}));
    }
  }
  std::erase_if(solids, [](const Closed& solid) { return solid.shell.facets.empty(); });
}

void hollow_out(Shell& shell, double thickness, Tally& tally) {
  const auto is_lining = [](const Facet& facet) {
    return facet.surface.kind == Surface::Kind::lining;
  };
  if (std::ranges::any_of(shell.facets, is_lining)) return;
  const std::optional<Shell> hollow = hollow_for(shell, thickness);
  ++tally[hollow ? Fix::hollowed : Fix::too_thin_to_hollow];
  if (hollow) append(shell, *hollow);
}

}  // namespace

std::vector<Closed> repair(Mesh& mesh, const Scenery& scenery, const RepairSettings& settings,
                           Tally& tally) {
  std::vector<Shell> shells = stitch(mesh, tally);
  std::vector<Closed> solids(shells.size());
  std::vector<Tally> tallies(shells.size());
  parallel_for(shells.size(), 1, [&](size_t i) {
    solids[i] = closed(std::move(shells[i]), scenery, settings, tallies[i]);
  });
  settle_inside_out(solids, tally);
  const double flat = speck_size(bounds_of(mesh.positions)) / 10;
  parallel_for(solids.size(), 1, [&](size_t i) {
    if (settings.hollow > 0) hollow_out(solids[i].shell, settings.hollow, tallies[i]);
    tag_faces(solids[i].shell, mesh, flat);
  });
  for (const Tally& more : tallies) add(tally, more);
  return solids;
}

}  // namespace vatbake::sim
