#include "sim/fracture/cut/gather.h"

#include <algorithm>
#include <map>
#include <set>

#include "sim/core/disjoint_sets.h"
#include "sim/core/runs.h"

namespace vatbake::sim {
namespace {

constexpr double sliver_area = 0.08;  // of a typical piece's
constexpr double sliver_thickness =
    0.03;  // of a typical piece's; a thinner cell piece counts for less

/// Where a cell piece meets one wall of its cell, within one shell.
struct Contact {
  std::pair<Surface, uint32_t> wall_and_shell;
  uint32_t cell_piece = 0;
  double area = 0;
  std::vector<Vec3> points;
};

std::vector<Contact> contacts_of(std::span<const CellPiece> cell_pieces) {
  std::vector<Contact> contacts;
  for (uint32_t cell_piece = 0; cell_piece < cell_pieces.size(); ++cell_piece) {
    for (const Fragment& fragment : cell_pieces[cell_piece].fragments) {
      for_each_run(fragment.shell.facets, &Facet::surface, [&](std::span<const Facet> face) {
        if (face[0].surface.kind != Surface::Kind::cut) return;
        Contact contact{{face[0].surface, fragment.shell_index}, cell_piece};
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

struct Group {
  std::vector<uint32_t> members;
  double worth = 0;                       // its area, as if sites were evenly spread
  std::map<uint32_t, double> neighbours;  // m² of contact, by cell piece
};

std::vector<Group> single_groups(std::span<const CellPiece> cell_pieces,
                                 std::span<const Site> sites, double speck) {
  std::vector<Vec2> measures(cell_pieces.size(), Vec2(0));  // area and volume
  Vec2 total(0);
  for (size_t i = 0; i < cell_pieces.size(); ++i) {
    for (const Fragment& fragment : cell_pieces[i].fragments)
      measures[i] += Vec2(area_of(fragment.shell), std::max(volume_of(fragment.shell), 0.0));
    total += measures[i];
  }
  std::vector<Group> groups;
  for (uint32_t i = 0; i < cell_pieces.size(); ++i) {
    const double plump_area = measures[i].y / (sliver_thickness * total.y / total.x + 1e-300);
    groups.push_back({{i},
                      std::min(measures[i].x, plump_area) *
                          std::pow(sites[cell_pieces[i].cell].density, 2.0 / 3)});
  }
  for_each_run(contacts_of(cell_pieces), &Contact::wall_and_shell,
               [&](std::span<const Contact> wall) {
                 for (const Contact& a : wall) {
                   for (const Contact& b : wall) {
                     if (cell_pieces[a.cell_piece].cell == cell_pieces[b.cell_piece].cell) continue;
                     if (wall.size() == 2 || share_a_point(a, b, 10 * speck))
                       groups[a.cell_piece].neighbours[b.cell_piece] += std::min(a.area, b.area);
                   }
                 }
               });
  return groups;
}

Box3 box_round(const CellPiece& cell_piece) {
  Box3 box;
  for (const Fragment& fragment : cell_piece.fragments)
    box.extendBy(bounds_of(fragment.shell.points));
  return box;
}

class Merger {
 public:
  Merger(std::span<const CellPiece> cell_pieces, std::vector<Group> groups)
      : cell_pieces_(cell_pieces), groups_(std::move(groups)), sets_(cell_pieces.size()) {
    for (uint32_t i = 0; i < cell_pieces.size(); ++i) {
      waiting_.emplace(groups_[i].worth, i);
      boxes_.push_back(box_round(cell_pieces[i]));
      count_ += 1;
    }
  }

  /// Merges groups worth less than `worth`, while there are more than `count`.
  void merge_smallest(double worth, size_t count, double reach) {
    while (count_ > count && !waiting_.empty() && waiting_.begin()->first < worth) {
      const uint32_t small = waiting_.extract(waiting_.begin()).value().second;
      if (const auto neighbour = best_neighbour(small)) {
        merge(small, *neighbour);
      } else if (const auto near = nearest_in_cell(small, reach)) {
        merge(small, *near);
        ++strays_;
      }
    }
  }

  [[nodiscard]] size_t count() const { return count_; }
  [[nodiscard]] size_t strays() const { return strays_; }
  std::vector<std::vector<uint32_t>> pieces() { return sets_.sets(); }

 private:
  /// Much contact keeps the result compact, and a small partner keeps sizes even.
  std::optional<uint32_t> best_neighbour(uint32_t group) {
    std::map<uint32_t, double> scores;
    for (const auto& [cell_piece, area] : groups_[group].neighbours) {
      const uint32_t other = sets_.find(cell_piece);
      if (other != group)
        scores[other] += area / std::sqrt(groups_[other].worth + groups_[group].worth + 1e-300);
    }
    if (scores.empty()) return std::nullopt;
    return std::ranges::max_element(scores, {}, [](const auto& s) { return s.second; })->first;
  }

  std::optional<uint32_t> nearest_in_cell(uint32_t group, double reach) {
    std::optional<uint32_t> nearest;
    double least = reach * reach;
    for (const uint32_t own : groups_[group].members) {
      const uint32_t cell = cell_pieces_[own].cell;
      for (auto cell_piece = std::ranges::lower_bound(cell_pieces_, cell, {}, &CellPiece::cell);
           cell_piece != cell_pieces_.end() && cell_piece->cell == cell; ++cell_piece) {
        const auto other = static_cast<uint32_t>(cell_piece - cell_pieces_.begin());
        const double gap = squared_gap(boxes_[own], boxes_[other]);
        if (gap >= least || sets_.find(other) == group) continue;
        least = gap;
        nearest = sets_.find(other);
      }
    }
    return nearest;
  }

  void merge(uint32_t a, uint32_t b) {
    waiting_.erase({groups_[b].worth, b});
    sets_.join(a, b);
    Group& kept = groups_[std::min(a, b)];
    Group& gone = groups_[std::max(a, b)];
    if (kept.members.size() < gone.members.size()) std::swap(kept, gone);
    kept.members.insert(kept.members.end(), gone.members.begin(), gone.members.end());
    kept.worth += gone.worth;
    for (const auto& [cell_piece, area] : gone.neighbours) kept.neighbours[cell_piece] += area;
    gone = {};
    waiting_.emplace(kept.worth, std::min(a, b));
    --count_;
  }

  std::span<const CellPiece> cell_pieces_;  // in order of cell
  std::vector<Group> groups_;               // at the index of each one's lowest cell piece
  std::vector<Box3> boxes_;
  DisjointSets sets_;
  std::set<std::pair<double, uint32_t>> waiting_;
  size_t count_ = 0;
  size_t strays_ = 0;
};

}  // namespace

Gathering gather(std::span<const CellPiece> cell_pieces, std::span<const Site> sites, size_t wanted,
                 double reach, double speck) {
  std::vector<Group> groups = single_groups(cell_pieces, sites, speck);
  std::vector<double> cell_worths(sites.size());
  for (size_t i = 0; i < cell_pieces.size(); ++i)
    cell_worths[cell_pieces[i].cell] += groups[i].worth;
  Merger merger(cell_pieces, std::move(groups));
  merger.merge_smallest(sliver_area * median(cell_worths), 1, reach);
  const size_t sound = merger.count();
  merger.merge_smallest(std::numeric_limits<double>::infinity(), wanted, reach);
  return {merger.pieces(), sound, merger.strays()};
}

std::vector<Fragment> fused(std::span<const CellPiece> cell_pieces,
                            std::span<const uint32_t> members, double speck) {
  std::map<uint32_t, std::vector<const Shell*>> by_shell;
  for (const uint32_t member : members) {
    for (const Fragment& fragment : cell_pieces[member].fragments)
      by_shell[fragment.shell_index].push_back(&fragment.shell);
  }
  std::vector<Fragment> fragments;
  for (const auto& [shell_index, shells] : by_shell) {
    Shell all;
    for (const Shell* shell : shells) append(all, *shell);
    if (members.size() > 1 && shells.size() > 1) all = shell_of(polyhedron_of(all, speck), speck);
    fragments.push_back({std::move(all), shell_index});
  }
  return fragments;
}

}  // namespace vatbake::sim
