#include "sim/fracture/cut/fragments.h"

#include <algorithm>
#include <numeric>

#include "sim/core/parallel.h"

namespace vatbake::sim {
namespace {

/// What is left of one shell.
struct Remnant {
  Polyhedron polyhedron;
  uint32_t index = 0;
};

/// Halves the cells again and again, and trims the shells to each half's box. So each cell is cut
/// from its own neighbourhood, and not from the whole model.
struct Cutter {
  std::span<const Cell> cells;
  double speck = 0;
  std::span<const Vec3> shifts;
  double margin = 0;  // m, round the cells, that no shift goes beyond
  std::vector<std::vector<Fragment>> fragments;

  void cut(std::span<const Remnant> remnants, std::span<uint32_t> group, uint32_t depth) {
    Box3 box;
    Box3 centers;
    for (const uint32_t cell : group) {
      box.extendBy(cells[cell].bounds);
      centers.extendBy(cells[cell].bounds.center());
    }
    std::vector<Remnant> near = trimmed(remnants, grown(box, margin), depth);
    if (near.empty()) return;
    if (group.size() == 1) return finish(near, group[0]);
    const auto axis = static_cast<int>(centers.majorAxis());
    const size_t half = group.size() / 2;
    std::ranges::nth_element(group, group.begin() + static_cast<std::ptrdiff_t>(half), {},
                             [&](uint32_t cell) { return cells[cell].bounds.center()[axis]; });
    parallel_for(2, 1, [&](size_t side) {
      cut(near, side == 0 ? group.first(half) : group.subspan(half), depth + 1);
    });
  }

  /// The box's own faces lie outside every cell in it, so none of them lasts.
  static std::vector<Remnant> trimmed(std::span<const Remnant> remnants, const Box3& box,
                                      uint32_t depth) {
    const Polytope sides = box_polytope(box);
    std::vector<Remnant> near;
    for (const Remnant& remnant : remnants) {
      if (!bounds_of(remnant.polyhedron.points).intersects(box)) continue;
      Polyhedron& polyhedron = near.emplace_back(remnant).polyhedron;
      for (uint32_t side = 0; side < 6; ++side)
        clip(polyhedron, sides.faces[side].plane, {Surface::Kind::cut, ~depth, side});
    }
    return near;
  }

  void finish(std::span<Remnant> remnants, uint32_t cell) {
    for (auto& [polyhedron, index] : remnants) {
      const Vec3 shift = shifts.empty() ? Vec3(0) : shifts[index];
      for (const auto& [plane, other] : cells[cell].walls)
        clip(polyhedron, {plane.normal, plane.offset + plane.normal.dot(shift)},
             {Surface::Kind::cut, std::min(cell, other), std::max(cell, other)});
      for (Shell& shell : components_of(shell_of(std::move(polyhedron), speck)))
        fragments[cell].push_back({std::move(shell), index});
    }
  }
};

}  // namespace

std::vector<std::vector<Fragment>> cut_cells(std::span<const Polyhedron> polyhedra,
                                             std::span<const Cell> cells, double speck,
                                             std::span<const Vec3> shifts) {
  std::vector<Remnant> whole;
  for (const Polyhedron& polyhedron : polyhedra)
    whole.push_back({polyhedron, static_cast<uint32_t>(whole.size())});
  std::vector<uint32_t> all;
  for (uint32_t i = 0; i < cells.size(); ++i) {
    if (!cells[i].bounds.isEmpty()) all.push_back(i);
  }
  double margin = 0;
  for (const Vec3& shift : shifts) margin = std::max(margin, shift.length());
  Cutter cutter{cells, speck, shifts, 10 * margin + 100 * speck,
                std::vector<std::vector<Fragment>>(cells.size())};
  if (!all.empty()) cutter.cut(whole, all, 0);
  return std::move(cutter.fragments);
}

}  // namespace vatbake::sim
