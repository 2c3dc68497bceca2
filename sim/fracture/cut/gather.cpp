#include "sim/fracture/cut/gather.h"

#include <algorithm>
#include <map>
#include <set>

#include "sim/scene/disjoint_sets.h"
#include "sim/scene/runs.h"

namespace vatbake::sim {
namespace {

constexpr double sliver_area = 0.08;       // of a typical piece's
constexpr double sliver_thickness = 0.03;  // of a typical piece's; a thinner lump counts for less

/// Where a lump meets one wall of its cell, within one solid.
struct Contact {
  std::pair<Surface, uint32_t> wall_and_solid;
  uint32_t lump = 0;
  double area = 0;
  std::vector<Vec3> points;
};

std::vector<Contact> contacts_of(std::span<const Lump> lumps) {
  std::vector<Contact> contacts;
  for (uint32_t lump = 0; lump < lumps.size(); ++lump) {
    for (const Fragment& fragment : lumps[lump].fragments) {
      for_each_run(fragment.shell.facets, &Facet::surface, [&](std::span<const Facet> face) {
        if (face[0].surface.kind != Surface::Kind::cut) return;
        Contact contact{{face[0].surface, fragment.solid}, lump};
        for (const Facet& facet : face) {
          contact.area += fragment.shell.area_of(facet).length();
          contact.points.push_back(fragment.shell.points[facet.corners[0]]);
          contact.points.push_back(fragment.shell.points[facet.corners[1]]);
        }
        contacts.push_back(std::move(contact));
      });
    }
  }
  std::ranges::stable_sort(contacts, {}, &Contact::wall_and_solid);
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
  std::vector<uint32_t> lumps;
  double worth = 0;                       // its area, as if sites were evenly spread
  std::map<uint32_t, double> neighbours;  // m² of contact, by lump
};

std::vector<Group> single_groups(std::span<const Lump> lumps, std::span<const Site> sites,
                                 double speck) {
  std::vector<Vec2> measures(lumps.size(), Vec2(0));  // area and volume
  Vec2 total(0);
  for (size_t i = 0; i < lumps.size(); ++i) {
    for (const Fragment& fragment : lumps[i].fragments)
      measures[i] += Vec2(area_of(fragment.shell), std::max(volume_of(fragment.shell), 0.0));
    total += measures[i];
  }
  std::vector<Group> groups;
  for (uint32_t i = 0; i < lumps.size(); ++i) {
    const double plump_area = measures[i].y / (sliver_thickness * total.y / total.x + 1e-300);
    groups.push_back(
        {{i},
         std::min(measures[i].x, plump_area) * std::pow(sites[lumps[i].cell].density, 2.0 / 3)});
  }
  for_each_run(contacts_of(lumps), &Contact::wall_and_solid, [&](std::span<const Contact> wall) {
    for (const Contact& a : wall) {
      for (const Contact& b : wall) {
        if (lumps[a.lump].cell == lumps[b.lump].cell) continue;
        if (wall.size() == 2 || share_a_point(a, b, 10 * speck))
          groups[a.lump].neighbours[b.lump] += std::min(a.area, b.area);
      }
    }
  });
  return groups;
}

Box3 box_round(const Lump& lump) {
  Box3 box;
  for (const Fragment& fragment : lump.fragments) box.extendBy(bounds_of(fragment.shell.points));
  return box;
}

class Merger {
 public:
  Merger(std::span<const Lump> lumps, std::vector<Group> groups)
      : lumps_(lumps), groups_(std::move(groups)), sets_(lumps.size()) {
    for (uint32_t i = 0; i < lumps.size(); ++i) {
      waiting_.emplace(groups_[i].worth, i);
      boxes_.push_back(box_round(lumps[i]));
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
    for (const auto& [lump, area] : groups_[group].neighbours) {
      const uint32_t other = sets_.find(lump);
      if (other != group)
        scores[other] += area / std::sqrt(groups_[other].worth + groups_[group].worth + 1e-300);
    }
    if (scores.empty()) return std::nullopt;
    return std::ranges::max_element(scores, {}, [](const auto& s) { return s.second; })->first;
  }

  std::optional<uint32_t> nearest_in_cell(uint32_t group, double reach) {
    std::optional<uint32_t> nearest;
    double least = reach * reach;
    for (const uint32_t own : groups_[group].lumps) {
      const uint32_t cell = lumps_[own].cell;
      for (auto lump = std::ranges::lower_bound(lumps_, cell, {}, &Lump::cell);
           lump != lumps_.end() && lump->cell == cell; ++lump) {
        const auto other = static_cast<uint32_t>(lump - lumps_.begin());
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
    if (kept.lumps.size() < gone.lumps.size()) std::swap(kept, gone);
    kept.lumps.insert(kept.lumps.end(), gone.lumps.begin(), gone.lumps.end());
    kept.worth += gone.worth;
    for (const auto& [lump, area] : gone.neighbours) kept.neighbours[lump] += area;
    gone = {};
    waiting_.emplace(kept.worth, std::min(a, b));
    --count_;
  }

  std::span<const Lump> lumps_;  // in order of cell
  std::vector<Group> groups_;    // at the index of each one's lowest lump
  std::vector<Box3> boxes_;
  DisjointSets sets_;
  std::set<std::pair<double, uint32_t>> waiting_;
  size_t count_ = 0;
  size_t strays_ = 0;
};

}  // namespace

Gathering gather(std::span<const Lump> lumps, std::span<const Site> sites, size_t wanted,
                 double reach, double speck) {
  std::vector<Group> groups = single_groups(lumps, sites, speck);
  std::vector<double> cell_worths(sites.size());
  for (size_t i = 0; i < lumps.size(); ++i) cell_worths[lumps[i].cell] += groups[i].worth;
  Merger merger(lumps, std::move(groups));
  merger.merge_smallest(sliver_area * median(cell_worths), 1, reach);
  const size_t sound = merger.count();
  merger.merge_smallest(std::numeric_limits<double>::infinity(), wanted, reach);
  return {merger.pieces(), sound, merger.strays()};
}

std::vector<Fragment> fused(std::span<const Lump> lumps, std::span<const uint32_t> members,
                            double speck) {
  std::map<uint32_t, std::vector<const Shell*>> by_solid;
  for (const uint32_t member : members) {
    for (const Fragment& fragment : lumps[member].fragments)
      by_solid[fragment.solid].push_back(&fragment.shell);
  }
  std::vector<Fragment> fragments;
  for (const auto& [solid, shells] : by_solid) {
    Shell all;
    for (const Shell* shell : shells) append(all, *shell);
    if (members.size() > 1 && shells.size() > 1) all = shell_of(solid_of(all, speck), speck);
    fragments.push_back({std::move(all), solid});
  }
  return fragments;
}

}  // namespace vatbake::sim
