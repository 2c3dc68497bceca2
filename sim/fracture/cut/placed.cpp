// A surface is cut with planes alone. Space is halved until few of its triangles are left, and then
// parted by their own planes, until each convex region lies on one side (Naylor, Amanatides and
// Thibault, 1990). On the way back up, what lies on the same side is joined again.
#include "sim/fracture/cut/placed.h"

#include <fmt/core.h>

#include "sim/core/parallel.h"
#include "sim/fracture/shell/polyhedron.h"
#include "sim/fracture/shell/weld.h"

namespace vatbake::sim {
namespace {

constexpr size_t few_triangles = 12;
constexpr int most_halvings = 24;

/// What is left of one of the surface's triangles, in one region.
struct Scrap {
  std::vector<Vec3> corners;
  Plane plane;
};

/// Behind the surface, and in front of it.
using Sides = std::array<Polyhedron, 2>;

Plane flipped(const Plane& plane) {
  return {-plane.normal, -plane.offset};
}

/// The turns of solid angle that the surface fills, seen from a point (Van Oosterom and Strackee).
double winding_number(std::span<const TrianglePoints> surface, const Vec3& point) {
  double angle = 0;
  for (const TrianglePoints& corners : surface) {
    const Vec3 a = (corners[0] - point).normalized();
    const Vec3 b = (corners[1] - point).normalized();
    const Vec3 c = (corners[2] - point).normalized();
    angle += 2 * std::atan2(a.dot(b.cross(c)), 1 + a.dot(b) + b.dot(c) + c.dot(a));
  }
  return angle / (4 * pi);
}

class SurfaceCutter {
 public:
  SurfaceCutter(const PlacedCut& cut, uint32_t number, const Box3& model)
      : cut_(cut), number_(number), speck_(speck_size(model)) {
    // The winding number of a closed surface is a whole number everywhere.
    const double outside =
        winding_number(cut.surface, model.center() + slant * longest_side(model) * 0.37);
    is_closed_ = std::abs(outside - std::round(outside)) < 1e-6;
  }

  Sides cut(const Polyhedron& whole) {
    if (cut_.surface.empty()) return parted(whole, cut_.plane);
    std::vector<Scrap> scraps;
    for (const TrianglePoints& corners : cut_.surface) {
      const Vec3 normal = area_vector(corners).normalized();
      if (normal != Vec3(0))
        scraps.push_back({{corners.begin(), corners.end()}, {normal, normal.dot(corners[0])}});
    }
    return sorted(whole, scraps, 0);
  }

 private:
  Sides parted(const Polyhedron& whole, Plane plane) {
    plane.offset += 1e-4 * speck_;  // so that a corner on the plane is on one side for both halves
    const Surface tag{Surface::Kind::joint, number_, planes_++};
    Sides halves{whole, whole};
    clip(halves[0], plane, tag);
    clip(halves[1], flipped(plane), tag);
    return halves;
  }

  [[nodiscard]] std::vector<Scrap> behind(std::span<const Scrap> scraps, const Plane& plane) const {
    std::vector<Scrap> kept;
    for (const auto& [corners, own_plane] : scraps) {
      if (-reach_along(corners, -plane.normal) >= plane.offset - speck_) continue;
      std::vector<Vec3>& polygon = kept.emplace_back(Scrap{{}, own_plane}).corners;
      for (size_t i = 0, j = corners.size() - 1; i < corners.size(); j = i++) {
        const double before = plane.distance(corners[j]);
        const double after = plane.distance(corners[i]);
        if ((before > 0) != (after > 0))
          polygon.push_back(mix(corners[j], corners[i], before / (before - after)));
        if (after <= 0) polygon.push_back(corners[i]);
      }
    }
    return kept;
  }

  /// For a polyhedron that the surface does not pass through.
  [[nodiscard]] size_t side_of(const Polyhedron& polyhedron) const {
    Vec3 middle(0);
    for (const Vec3& point : polyhedron.points)
      middle += point / static_cast<double>(polyhedron.points.size());
    const double winding = winding_number(cut_.surface, middle);
    return (is_closed_ ? std::abs(winding) > 0.5 : winding > 0) ? 0 : 1;
  }

  Sides sorted(const Polyhedron& whole, std::span<const Scrap> scraps, int depth) {
    stop_if_cancelled();
    Sides sides;
    if (whole.edges.empty()) return sides;
    if (scraps.empty()) {
      sides.at(side_of(whole)) = whole;
      return sides;
    }
    Plane plane = scraps[0].plane;
    if (scraps.size() > few_triangles && depth < most_halvings) {
      Box3 box;
      for (const Scrap& scrap : scraps) box.extendBy(bounds_of(scrap.corners));
      plane.normal = Vec3(0);
      plane.normal[static_cast<int>(box.majorAxis())] = 1;
      plane.offset =
          plane.normal.dot(mix(box.min, box.max, 0.4873));  // off any grid of the model's
    }
    const Sides halves = parted(whole, plane);
    for (size_t half = 0; half < 2; ++half) {
      const Sides more =
          sorted(halves.at(half), behind(scraps, half == 0 ? plane : flipped(plane)), depth + 1);
      for (size_t side = 0; side < 2; ++side) append(sides.at(side), more.at(side));
    }
    for (Polyhedron& side : sides) cancel_overlaps(side, speck_);
    return sides;
  }

  const PlacedCut& cut_;
  uint32_t number_;
  double speck_;
  bool is_closed_ = false;
  uint32_t planes_ = 0;
};

std::array<RepairedBlock, 2> cut_in_two(const RepairedBlock& block, const SurfaceCutter& cutter,
                                        double speck) {
  std::vector<std::array<Shell, 2>> halves(block.shells.size());
  parallel_for(halves.size(), 1, [&](size_t i) {
    Sides sides = SurfaceCutter(cutter).cut(polyhedron_of(block.shells[i].shell, speck));
    halves[i] = {shell_of(std::move(sides[0]), speck), shell_of(std::move(sides[1]), speck)};
  });
  std::array<RepairedBlock, 2> blocks;
  blocks.fill({.source = block.source, .may_lie_apart = true});
  for (size_t i = 0; i < halves.size(); ++i) {
    const ClosedShell& closed = block.shells[i];
    for (size_t side = 0; side < 2; ++side) {
      if (halves[i].at(side).facets.empty()) continue;
      blocks.at(side).shells.push_back(
          {std::move(halves[i].at(side)), closed.was_open, closed.source, closed.made_of});
    }
  }
  return blocks;
}

}  // namespace

RepairedModel with_placed_cuts(RepairedModel model, std::span<const PlacedCut> cuts, Notes& notes) {
  for (uint32_t number = 0; number < cuts.size(); ++number) {
    const SurfaceCutter cutter(cuts[number], number + 1, model.bounds);
    const size_t before = model.blocks.size();
    for (size_t i = 0; i < before; ++i) {
      if (model.blocks[i].stays_whole) continue;
      auto [behind, in_front] = cut_in_two(model.blocks[i], cutter, speck_size(model.bounds));
      if (behind.shells.empty() || in_front.shells.empty()) continue;
      model.blocks[i] = std::move(behind);
      model.blocks.push_back(std::move(in_front));
    }
    if (model.blocks.size() > before) continue;
    notes.warn("cut_misses",
               fmt::format("Cut {} passes through nothing that can be cut. Places are in "
                           "metres, with Y up, as `vatbake inspect` gives them.",
                           number + 1));
  }
  return model;
}

}  // namespace vatbake::sim
