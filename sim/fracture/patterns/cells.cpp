#include "sim/fracture/patterns/cells.h"

#include <Imath/ImathMatrixAlgo.h>

#include "sim/core/assert.h"
#include "sim/core/parallel.h"
#include "sim/geometry/box_tree.h"
#include "sim/geometry/distance.h"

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
  std::vector<double> weights;  // by site, its radius squared
  double heaviest = 0;

  [[nodiscard]] Plane wall(uint32_t site, uint32_t other) const {
    const Vec3 normal = (sites[other] - sites[site]).normalized();
    const double lead = (weights[site] - weights[other]) / (sites[other] - sites[site]).length();
    return {normal,
            (normal.dot(sites[site] + sites[other]) + lead) / 2 + (site < other ? nudge : -nudge)};
  }
};

/// Cuts the room by each site that is nearer than this one to some corner of what is left.
Polytope carve(const Space& space, const BoxTree& tree, uint32_t site,
               std::vector<Cell::Wall>& walls) {
  const Vec3& own = space.sites[site];
  Polytope cell = space.room;
  const auto may_cut = [&](const Box3& box) {
    return std::any_of(cell.vertices.begin(), cell.vertices.end(), [&](const Vec3& corner) {
      return squared_gap(box, corner) <=
             (corner - own).length2() - space.weights[site] + space.heaviest;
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

}  // namespace

Mat3 metric_of(const Vec3& axis, double stretch) {
  return Mat3() + Imath::outerProduct(axis.normalized(), axis.normalized()) * (1 / stretch - 1);
}

std::vector<Cell> voronoi_cells(std::span<const Vec3> sites, const Box3& model, const Mat3& metric,
                                std::span<const double> radii) {
  VATBAKE_ASSERT(radii.empty() || radii.size() == sites.size());
  const Vec3 middle = model.center();
  const Mat3 back = metric.inverse();
  const Box3 room = grown(model, 0.01 * longest_side(model));
  Space space{.room = box_polytope({room.min - middle, room.max - middle}),
              .nudge = tie_break * longest_side(model)};
  for (Vec3& corner : space.room.vertices) corner *= metric;
  space.weights.resize(sites.size());
  for (size_t i = 0; i < radii.size(); ++i)
    space.heaviest = std::max(space.heaviest, space.weights[i] = radii[i] * radii[i]);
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

}  // namespace vatbake::sim
