#include "sim/fracture/repair/repair.h"

#include <algorithm>
#include <utility>

#include "sim/core/parallel.h"
#include "sim/fracture/repair/exposure.h"
#include "sim/fracture/repair/faces.h"
#include "sim/fracture/repair/stitch.h"
#include "sim/fracture/repair/thicken.h"
#include "sim/fracture/shell/weld.h"
#include "sim/settings/codecs.h"

namespace vatbake::sim {
namespace {

constexpr double no_thickness = 1e-4;  // of a shell's width
constexpr double sheet_like = 0.5;     // caps of this share of a shell's area: it is no box

double thickness_for(const Shell& sheet, const WholeModel& whole, const RepairSettings& settings) {
  return settings.sheet_thickness.value_or(
      std::min(0.015 * whole.size, 0.025 * std::sqrt(area_of(sheet))));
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
Shell close(const Shell& open, const Rim& rim, const WholeModel& whole,
            const RepairSettings& settings, Tally& tally) {
  const std::vector<Cap> caps = caps_for(open, rim);
  Shell capped = with_caps(open, caps);
  std::map<Exposure, size_t> exposures;
  for (const Cap& cap : caps) ++exposures[exposure_of(cap, open, rim, whole.triangles, whole.size)];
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
    return thickened(open, is_wall ? *settings.hollow : thickness_for(open, whole, settings),
                     whole.triangles);
  }
  for (const Cap& cap : caps) ++tally[cap.is_flat ? Fix::flat_cap : Fix::bent_cap];
  tally[Fix::exposed_cap] += in_view;
  return capped;
}

ClosedShell closed(Shell shell, const WholeModel& whole, const RepairSettings& settings,
                   Tally& tally) {
  if (const Rim rim = rim_of(shell); !rim.empty())
    return {close(shell, rim, whole, settings, tally), true};
  if (std::abs(plumpness(shell)) > no_thickness / 100) return {std::move(shell)};
  ++tally[Fix::sheet];
  return {inflated(shell, thickness_for(shell, whole, settings)), true};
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

/// Whether `back` is the same surface as `front`, seen from within. Their triangles may differ.
bool is_back_of(const Shell& back, const Shell& front) {
  if (back.points.size() != front.points.size() ||
      bounds_of(back.points) != bounds_of(front.points))
    return false;
  const auto places_of = [](const Shell& shell) {
    std::vector<std::array<double, 3>> places;
    for (const Vec3& point : shell.points) places.push_back({point.x, point.y, point.z});
    std::ranges::sort(places);
    return places;
  };
  return volume_of(front) > 0 && places_of(back) == places_of(front);
}

/// An inside-out shell within another is its hollow, and must be cut with it. One that lies on
/// another is that solid's back faces, for two-sided drawing. Any other is a slip.
void settle_inside_out(std::vector<ClosedShell>& shells, Tally& tally) {
  std::vector<std::pair<double, size_t>> by_size;
  for (const ClosedShell& each : shells)
    by_size.emplace_back(-std::abs(volume_of(each.shell)), by_size.size());
  std::ranges::sort(by_size);
  for (auto inner = by_size.begin(); inner != by_size.end(); ++inner) {
    Shell& shell = shells[inner->second].shell;
    if (shells[inner->second].was_open || volume_of(shell) >= 0) continue;
    const auto outer =
        std::find_if(std::reverse_iterator(inner), by_size.rend(), [&](const auto& other) {
          return other.first < 1.001 * inner->first && holds(shells[other.second].shell, shell);
        });
    const auto is_front = [&](const ClosedShell& other) { return is_back_of(shell, other.shell); };
    if (outer != by_size.rend()) {
      append(shells[outer->second].shell, std::exchange(shell, {}));
    } else if (std::ranges::any_of(shells, is_front)) {
      tally[Fix::doubled] += std::exchange(shell, {}).facets.size();
    } else {
      for (Facet& facet : shell.facets) turn_over(facet);
      ++tally[Fix::inside_out];
    }
  }
  std::erase_if(shells, [](const ClosedShell& each) { return each.shell.facets.empty(); });
}

}  // namespace

Settings settings_of(RepairSettings& repair) {
  using namespace codec;
  return {
      {"repair.holes", repair.holes, choice<Holes>({"auto", "cap", "keep"}),
       "A hole is capped, or kept open by giving its shell thin walls. By default it is capped "
       "unless that would cover a window or a surface in view. With keep, no cap may be in view."},
      {"repair.sheet_thickness", repair.sheet_thickness, or_auto(number(1e-5, far, metres)),
       "The thickness given to flags, roof planes and other single sheets. By default to suit "
       "each, and at most 1.5% of the "
       "model's size."},
      {"repair.hollow", repair.hollow, or_auto(number(0, far, metres)),
       "Hollows the building as a whole, and leaves walls this thick. With auto, the thickness "
       "suits the model. 0 leaves it solid."},
  };
}

void open_up_band(ClosedShell& closed, const WholeModel& whole, const RepairSettings& settings) {
  Shell band = closed.shell;
  std::erase_if(band.facets,
                [](const Facet& facet) { return facet.surface.kind == Surface::Kind::cap; });
  if (area_of(closed.shell) < 2 * area_of(band)) return;
  closed.shell = thickened(band, thickness_for(band, whole, settings), whole.triangles);
  // The back of a flat face is not flat, so each of its facets needs a tag of its own.
  for (uint32_t i = 0; i < closed.shell.facets.size(); ++i) {
    if (Surface& surface = closed.shell.facets[i].surface; surface.kind == Surface::Kind::lining)
      surface.serial = i;
  }
}

std::vector<ClosedShell> closed_shells(Mesh& mesh, const WholeModel& whole,
                                       const RepairSettings& settings, Tally& tally,
                                       std::span<const uint8_t> separations) {
  std::vector<Shell> shells = stitch(mesh, separations, tally);
  std::vector<ClosedShell> result(shells.size());
  std::vector<Tally> tallies(shells.size());
  parallel_for(shells.size(), 1, [&](size_t i) {
    const uint32_t source = shells[i].facets[0].surface.source;
    result[i] = closed(std::move(shells[i]), whole, settings, tallies[i]);
    result[i].source = source;
  });
  settle_inside_out(result, tally);
  const double flat = speck_size(bounds_of(mesh.positions)) / 10;
  parallel_for(result.size(), 1, [&](size_t i) { tag_faces(result[i].shell, mesh, flat); });
  for (const Tally& more : tallies) add(tally, more);
  return result;
}

}  // namespace vatbake::sim
