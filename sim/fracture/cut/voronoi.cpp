#include "sim/fracture/cut/voronoi.h"

#include <algorithm>
#include <numeric>

#include "sim/core/parallel.h"

namespace vatbake::sim {
namespace {

/// Of the model's size. Walls are moved by this, so that a vertex exactly between two sites falls
/// on the same side however each cell rounds it.
constexpr double tie_break = 1e-10;

/// Sites and cells as the metric sees them, about the model's middle.
struct Space {
  std::vector<Vec3> sites;
  Polytope room;
  double nudge = 0;

  [[nodiscard]] Plane wall(uint32_t site, uint32_t other) const {
    const Vec3 normal = (sites[other] - sites[site]).normalized();
    return {normal, normal.dot(sites[site] + sites[other]) / 2 + (site < other ? nudge : -nudge)};
  }
};

/// Cuts the room by each site that is nearer than this one to some corner of what is left.
Polytope carve(const Space& space, const BoxTree& tree, uint32_t site,
               std::vector<Cell::Wall>& walls) {
  const Vec3& own = space.sites[site];
  Polytope cell = space.room;
  const auto may_cut = [&](const Box3& box) {
    return std::any_of(cell.vertices.begin(), cell.vertices.end(), [&](const Vec3& corner) {
      return squared_gap(box, corner) <= (corner - own).length2();
    });
  };
  tree.search(own, may_cut, [&](uint32_t other) {
    if (other == site) return;
    const Plane plane = space.wall(site, other);
    if (reach_along(cell.vertices, plane.normal) <= plane.offset) return;
    walls.push_back({plane, other});
    clip(cell, plane);
  });
  std::erase_if(walls, [&](const Cell::Wall& wall) {
    return std::ranges::none_of(cell.faces, [&](const Polytope::Face& face) {
      return face.plane.normal == wall.plane.normal && face.plane.offset == wall.plane.offset;
    });
  });
  return cell;
}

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
  std::vector<std::vector<Fragment>> fragments;

  void cut(std::span<const Remnant> remnants, std::span<uint32_t> group, uint32_t depth) {
    Box3 box;
    Box3 centers;
    for (const uint32_t cell : group) {
      box.extendBy(cells[cell].bounds);
      centers.extendBy(cells[cell].bounds.center());
    }
    std::vector<Remnant> near = trimmed(remnants, grown(box, 100 * speck), depth);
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
      for (const auto& [plane, other] : cells[cell].walls)
        clip(polyhedron, plane, {Surface::Kind::cut, std::min(cell, other), std::max(cell, other)});
      for (Shell& shell : components_of(shell_of(std::move(polyhedron), speck)))
        fragments[cell].push_back({std::move(shell), index});
    }
  }
};

}  // namespace

std::vector<Cell> voronoi_cells(std::span<const Vec3> sites, const Box3& model,
                                const Mat3& metric) {
  const Vec3 middle = model.center();
  const Mat3 back = metric.inverse();
  const Box3 room = grown(model, 0.01 * longest_side(model));
  Space space{.room = box_polytope({room.min - middle, room.max - middle}),
              .nudge = tie_break * longest_side(model)};
  for (Vec3& corner : space.room.vertices) corner *= metric;
  std::vector<Box3> boxes;
  for (const Vec3& site : sites)
    boxes.emplace_back(space.sites.emplace_back((site - middle) * metric));
  const BoxTree tree(boxes);

  std::vector<Cell> cells(sites.size());
  parallel_for(sites.size(), 16, [&](size_t i) {
    Cell& cell = cells[i];
    for (const Vec3& corner : carve(space, tree, static_cast<uint32_t>(i), cell.walls).vertices)
      cell.bounds.extendBy(corner * back + middle);
    for (auto& [plane, neighbour] : cell.walls) {
      const Vec3 normal = plane.normal * metric.transposed();
      plane = {normal / normal.length(), (plane.offset + normal.dot(middle)) / normal.length()};
    }
  });
  return cells;
}

std::vector<std::vector<Fragment>> cut_cells(std::span<const Polyhedron> polyhedra,
                                             std::span<const Cell> cells, double speck) {
  std::vector<Remnant> whole;
  for (const Polyhedron& polyhedron : polyhedra)
    whole.push_back({polyhedron, static_cast<uint32_t>(whole.size())});
  std::vector<uint32_t> all(cells.size());
  std::iota(all.begin(), all.end(), 0);
  Cutter cutter{cells, speck, std::vector<std::vector<Fragment>>(cells.size())};
  if (!all.empty()) cutter.cut(whole, all, 0);
  return std::move(cutter.fragments);
}

}  // namespace vatbake::sim
