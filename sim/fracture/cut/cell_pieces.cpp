#include "sim/fracture/cut/cell_pieces.h"

#include <algorithm>
#include <map>

#include "sim/core/disjoint_sets.h"

namespace vatbake::sim {
namespace {

class Contents {
 public:
  explicit Contents(std::span<const Fragment> fragments)
      : fragments_(fragments), tree_(gather_triangles()) {}

  void join_touching(double gap, DisjointSets& together) const {
    const std::vector<TrianglePoints>& triangles = tree_.triangles();
    for (uint32_t a = 0; a < triangles.size() && owners_[a] != owners_.back(); ++a) {
      const Box3 reach = grown(bounds_of(triangles[a]), gap);
      tree_.boxes().search(reach, [&](uint32_t b) {
        if (b < a || together.find(owners_[a]) == together.find(owners_[b])) return;
        if (reach.intersects(bounds_of(triangles[b])) &&
            are_within(triangles[a], triangles[b], gap))
          together.join(owners_[a], owners_[b]);
      });
    }
  }

  /// The fragments that hold a point.
  [[nodiscard]] std::vector<uint32_t> holders_of(const Vec3& point) const {
    std::map<uint32_t, int> windings;
    for (const Hit& hit : tree_.hits(point, slant))
      windings[owners_[hit.triangle]] += hit.is_front ? -1 : 1;
    std::vector<uint32_t> holders;
    for (const auto& [owner, winding] : windings) {
      if (winding > 0) holders.push_back(owner);
    }
    return holders;
  }

  /// Points are tried a little way in, as cut faces of the two lie in the same planes.
  [[nodiscard]] bool is_buried(uint32_t index, const std::vector<bool>& is_gone) const {
    const Shell& shell = fragments_[index].shell;
    const auto is_inside = [](const Facet& facet) { return facet.surface.is_inside(); };
    if (!std::ranges::all_of(shell.facets, is_inside) || volume_of(shell) <= 0) return false;
    Vec3 middle(0);
    for (const Vec3& point : shell.points)
      middle += point / static_cast<double>(shell.points.size());
    std::vector<Vec3> probes = shell.points;
    for (const Facet& facet : shell.facets) probes.push_back(center_of(shell.corners_of(facet)));
    return std::all_of(probes.begin(), probes.end(), [&](const Vec3& probe) {
      return std::ranges::any_of(holders_of(mix(probe, middle, 1e-3)), [&](uint32_t holder) {
        return holder != index && !is_gone[holder];
      });
    });
  }

 private:
  std::vector<TrianglePoints> gather_triangles() {
    std::vector<TrianglePoints> triangles;
    for (uint32_t i = 0; i < fragments_.size(); ++i) {
      for (const Facet& facet : fragments_[i].shell.facets) {
        triangles.push_back(fragments_[i].shell.corners_of(facet));
        owners_.push_back(i);
      }
    }
    return triangles;
  }

  std::span<const Fragment> fragments_;
  std::vector<uint32_t> owners_;  // of each triangle
  TriangleTree tree_;
};

}  // namespace

std::vector<CellPiece> pieces_in_cell(std::vector<Fragment> fragments, uint32_t cell,
                                      std::span<const ClosedShell> shells, double gap) {
  DisjointSets together(fragments.size());
  std::vector<bool> is_gone(fragments.size());
  if (fragments.size() > 1) {
    const Contents contents(fragments);
    contents.join_touching(gap, together);
    for (uint32_t i = 0; i < fragments.size(); ++i) {
      for (const uint32_t holder : contents.holders_of(fragments[i].shell.points[0]))
        together.join(i, holder);
      is_gone[i] = shells[fragments[i].shell_index].was_open && contents.is_buried(i, is_gone);
    }
  }
  std::vector<CellPiece> cell_pieces;
  for (const std::vector<uint32_t>& members : together.sets()) {
    CellPiece cell_piece{.cell = cell};
    for (const uint32_t i : members) {
      if (!is_gone[i]) cell_piece.fragments.push_back(std::move(fragments[i]));
    }
    if (!cell_piece.fragments.empty()) cell_pieces.push_back(std::move(cell_piece));
  }
  return cell_pieces;
}

}  // namespace vatbake::sim
