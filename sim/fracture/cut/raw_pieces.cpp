#include "sim/fracture/cut/raw_pieces.h"

#include <algorithm>
#include <map>

#include "sim/core/disjoint_sets.h"
#include "sim/core/parallel.h"
#include "sim/core/runs.h"
#include "sim/fracture/shell/polyhedron.h"

namespace vatbake::sim {
namespace {

constexpr double sliver_thickness = 0.03;  // of a typical piece's; a thinner one counts for less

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

std::vector<RawPiece> pieces_in_cell(std::vector<Fragment> fragments, double gap) {
  DisjointSets together(fragments.size());
  if (fragments.size() > 1) {
    const Contents contents(fragments);
    contents.join_touching(gap, together);
    for (uint32_t i = 0; i < fragments.size(); ++i) {
      for (const uint32_t holder : contents.holders_of(fragments[i].shell.points[0]))
        together.join(i, holder);
    }
  }
  std::vector<RawPiece> pieces;
  for (const std::vector<uint32_t>& members : together.sets()) {
    RawPiece piece;
    for (const uint32_t i : members) piece.fragments.push_back(std::move(fragments[i]));
    pieces.push_back(std::move(piece));
  }
  return pieces;
}

/// Where a piece meets one wall of its cell, within one shell.
struct Contact {
  std::pair<Surface, uint32_t> wall_and_shell;
  uint32_t piece = 0;
  double area = 0;
  std::vector<Vec3> points;
};

std::vector<Contact> contacts_of(std::span<const RawPiece> pieces) {
  std::vector<Contact> contacts;
  for (uint32_t piece = 0; piece < pieces.size(); ++piece) {
    for (const Fragment& fragment : pieces[piece].fragments) {
      for_each_run(fragment.shell.facets, &Facet::surface, [&](std::span<const Facet> face) {
        if (face[0].surface.kind != Surface::Kind::cut) return;
        Contact contact{{face[0].surface, fragment.shell_index}, piece};
        for (const Facet& facet : face) {
          contact.area += fragment.shell.area_of(facet).length();
          contact.points.push_back(fragment.shell.points[facet.corners[0]]);
          contact.points.push_back(fragment.shell.points[facet.corners[1]]);
        }
        contacts.push_back(std::move(contact));
      });
    }
  }
  std::ranges::stable_sort(contacts, {}, &Contact::wall_and_shell);
  return contacts;
}

bool share_a_point(const Contact& a, const Contact& b, double tolerance) {
  for (const Vec3& p : a.points) {
    for (const Vec3& q : b.points) {
      if ((p - q).length2() <= tolerance * tolerance) return true;
    }
  }
  return false;
}

void find_neighbours(std::span<RawPiece> pieces, std::span<const size_t> cells, double speck) {
  for_each_run(contacts_of(pieces), &Contact::wall_and_shell, [&](std::span<const Contact> wall) {
    for (const Contact& a : wall) {
      for (const Contact& b : wall) {
        if (cells[a.piece] != cells[b.piece] &&
            (wall.size() == 2 || share_a_point(a, b, 10 * speck)))
          pieces[a.piece].neighbours[b.piece] += std::min(a.area, b.area);
      }
    }
  });
}

/// A piece is worth its area, as if the pattern were even, over that of the median clump.
void find_worths(std::span<RawPiece> pieces, std::span<const size_t> cells,
                 const Pattern& pattern) {
  std::vector<Vec2> measures(pieces.size(), Vec2(0));  // area and volume
  Vec2 total(0);
  for (size_t i = 0; i < pieces.size(); ++i) {
    for (const Fragment& fragment : pieces[i].fragments)
      measures[i] += Vec2(area_of(fragment.shell), std::max(volume_of(fragment.shell), 0.0));
    total += measures[i];
  }
  std::map<size_t, double> by_clump;
  for (size_t i = 0; i < pieces.size(); ++i) {
    const double plump_area = measures[i].y / (sliver_thickness * total.y / total.x + 1e-300);
    pieces[i].worth =
        std::min(measures[i].x, plump_area) * std::pow(pattern.densities[cells[i]], 2.0 / 3);
    by_clump[pattern.clumps.empty() ? cells[i] : pattern.clumps[cells[i]]] += pieces[i].worth;
  }
  std::vector<double> worths;
  for (const auto& [clump, worth] : by_clump) worths.push_back(worth);
  const double usual = std::max(median(worths), 1e-300);
  for (RawPiece& piece : pieces) piece.worth = std::max(piece.worth / usual, 1e-9);
}

}  // namespace

std::vector<RawPiece> raw_pieces(std::vector<std::vector<Fragment>> by_cell, const Pattern& pattern,
                                 double gap, double speck) {
  std::vector<std::vector<RawPiece>> sorted(by_cell.size());
  parallel_for(by_cell.size(), 1,
               [&](size_t cell) { sorted[cell] = pieces_in_cell(std::move(by_cell[cell]), gap); });
  std::vector<RawPiece> pieces;
  std::vector<size_t> cells;  // by piece
  for (size_t cell = 0; cell < sorted.size(); ++cell) {
    std::ranges::move(sorted[cell], std::back_inserter(pieces));
    cells.resize(pieces.size(), cell);
  }
  if (pieces.empty()) return pieces;
  find_neighbours(pieces, cells, speck);
  find_worths(pieces, cells, pattern);
  if (pattern.clumps.empty()) return pieces;

  DisjointSets clumps(pieces.size());
  for (uint32_t i = 0; i < pieces.size(); ++i) {
    for (const auto& [other, area] : pieces[i].neighbours) {
      if (pattern.clumps[cells[i]] == pattern.clumps[cells[other]]) clumps.join(i, other);
    }
  }
  return joined(std::move(pieces), clumps);
}

std::vector<RawPiece> joined(std::vector<RawPiece> pieces, DisjointSets& sets) {
  const std::vector<std::vector<uint32_t>> members = sets.sets();
  std::vector<uint32_t> set_of(pieces.size());
  for (uint32_t set = 0; set < members.size(); ++set) {
    for (const uint32_t i : members[set]) set_of[i] = set;
  }
  std::vector<RawPiece> result(members.size());
  for (size_t i = 0; i < pieces.size(); ++i) {
    RawPiece& whole = result[set_of[i]];
    std::ranges::move(pieces[i].fragments, std::back_inserter(whole.fragments));
    whole.worth += pieces[i].worth;
    for (const auto& [other, area] : pieces[i].neighbours) {
      if (set_of[other] != set_of[i]) whole.neighbours[set_of[other]] += area;
    }
  }
  return result;
}

std::vector<Fragment> fused(std::vector<Fragment> fragments, double speck) {
  std::ranges::stable_sort(fragments, {}, &Fragment::shell_index);
  std::vector<Fragment> result;
  for_each_run(fragments, &Fragment::shell_index, [&](std::span<const Fragment> run) {
    Shell all;
    for (const Fragment& fragment : run) append(all, fragment.shell);
    if (run.size() > 1) all = shell_of(polyhedron_of(all, speck), speck);
    result.push_back({std::move(all), run[0].shell_index});
  });
  return result;
}

}  // namespace vatbake::sim
