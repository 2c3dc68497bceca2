#include "sim/fracture/repair/thicken.h"

#include "sim/fracture/repair/inset.h"

namespace vatbake::sim {
namespace {

Shell turned_over(Shell shell) {
  for (Facet& facet : shell.facets) turn_over(facet);
  return shell;
}

/// `back` has a point for each of the front's, and its rim is the front's reversed.
Shell joined_by_rim(const Shell& front, const Shell& back) {
  Shell shell = front;
  append(shell, back);
  const auto behind = static_cast<uint32_t>(front.points.size());
  for (const uint32_t edge : open_edges(front)) {
    const uint32_t from = front.start_of(edge);
    const uint32_t to = front.end_of(edge);
    const Surface lining{Surface::Kind::lining, front.facets[edge / 3].surface.source};
    shell.facets.push_back({{to, from, from + behind}, lining});
    shell.facets.push_back({{to, from + behind, to + behind}, lining});
  }
  return shell;
}

}  // namespace

Shell thickened(const Shell& sheet, double thickness, const TriangleTree& limits) {
  Shell back = turned_over({inset_points(sheet, thickness, limits), sheet.facets});
  for (Facet& facet : back.facets) facet.surface.kind = Surface::Kind::lining;
  return joined_by_rim(sheet, back);
}

Shell inflated(const Shell& sheet, double thickness) {
  Twins twins = pair_edges(sheet);
  for (uint32_t edge = 0; edge < twins.size(); ++edge) {
    if (twins[edge] && is_fold(sheet, edge, twins[edge].index)) twins[edge] = {};
  }
  const std::vector<std::vector<uint32_t>> sides = connected_triangles(twins);
  Shell front{sheet.points};
  Shell back{sheet.points};
  for (size_t side = 0; side < sides.size(); ++side) {
    for (const uint32_t facet : sides[side])
      (side == 0 ? front : back).facets.push_back(sheet.facets[facet]);
  }
  back.points = inset_points(turned_over(back), thickness, tree_of({}));
  return joined_by_rim(front, back);
}

}  // namespace vatbake::sim
