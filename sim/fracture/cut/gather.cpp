#include "sim/fracture/cut/gather.h"

#include <set>

#include "sim/core/parallel.h"
#include "sim/geometry/distance.h"

namespace vatbake::sim {
namespace {

constexpr size_t most_probes = 16;  // of a stray's points, to measure its distance by

Box3 box_round(const RawPiece& piece) {
  Box3 box;
  for (const Fragment& fragment : piece.fragments) box.extendBy(bounds_of(fragment.shell.points));
  return box;
}

double distance_between(const RawPiece& stray, const RawPiece& other) {
  const std::vector<Vec3>& points = stray.fragments[0].shell.points;
  double least = std::numeric_limits<double>::infinity();
  for (size_t i = 0; i < points.size(); i += points.size() / most_probes + 1) {
    for (const auto& [shell, index] : other.fragments) {
      for (const Facet& facet : shell.facets)
        least = std::min(
            least, (nearest_on_triangle(shell.corners_of(facet), points[i]) - points[i]).length2());
    }
  }
  return std::sqrt(least);
}

/// A piece that is worth nothing is a part too small for a piece of its own. Each goes to what it
/// touches most, from the real pieces outward, so that trim does not first join up with more trim.
std::vector<RawPiece> with_riders_attached(std::vector<RawPiece> pieces) {
  DisjointSets sets(pieces.size());
  std::vector<bool> is_placed;
  for (const RawPiece& piece : pieces) is_placed.push_back(piece.worth > 0);
  for (std::vector<bool> before; before != is_placed;) {
    before = is_placed;
    for (uint32_t i = 0; i < pieces.size(); ++i) {
      if (before[i]) continue;
      std::pair<double, uint32_t> best(0, i);
      for (const auto& [other, area] : pieces[i].neighbours) {
        if (before[other]) best = std::max(best, {area, other});
      }
      sets.join(i, best.second);
      is_placed[i] = best.second != i;
    }
  }
  return joined(std::move(pieces), sets);
}

class Merger {
 public:
  explicit Merger(std::span<const RawPiece> pieces)
      : pieces_(pieces), sets_(pieces.size()), count_(pieces.size()) {
    for (uint32_t i = 0; i < pieces.size(); ++i) {
      groups_.push_back({{i}, pieces[i].worth, pieces[i].neighbours});
      waiting_.emplace(pieces[i].worth, i);
      boxes_.push_back(box_round(pieces[i]));
    }
    tree_.emplace(boxes_);
  }

  /// Merges groups worth less than `worth`, while there are more than `count`.
  void merge_least(double worth, size_t count, double reach) {
    while (count_ > count && !waiting_.empty() && waiting_.begin()->first < worth) {
      const uint32_t least = waiting_.extract(waiting_.begin()).value().second;
      if (const auto neighbour = best_neighbour(least)) {
        merge(least, *neighbour);
      } else if (const auto near = nearest_within(least, reach)) {
        merge(least, *near);
        ++strays_;
      }
    }
  }

  [[nodiscard]] size_t strays() const { return strays_; }
  DisjointSets& sets() { return sets_; }

 private:
  struct Group {
    std::vector<uint32_t> members;
    double worth = 0;
    std::map<uint32_t, double> neighbours;
  };

  /// Much contact keeps the result compact, and a small partner keeps sizes even.
  std::optional<uint32_t> best_neighbour(uint32_t group) {
    std::map<uint32_t, double> scores;
    for (const auto& [piece, area] : groups_[group].neighbours) {
      const uint32_t other = sets_.find(piece);
      if (other != group)
        scores[other] += area / std::sqrt(groups_[other].worth + groups_[group].worth + 1e-300);
    }
    if (scores.empty()) return std::nullopt;
    return std::ranges::max_element(scores, {}, [](const auto& s) { return s.second; })->first;
  }

  std::optional<uint32_t> nearest_within(uint32_t group, double reach) {
    stop_if_cancelled();
    std::optional<uint32_t> nearest;
    for (const uint32_t own : groups_[group].members) {
      tree_->search(grown(boxes_[own], reach), [&](uint32_t other) {
        if (sets_.find(other) == group || squared_gap(boxes_[own], boxes_[other]) >= reach * reach)
          return;
        const double distance = distance_between(pieces_[own], pieces_[other]);
        if (distance < reach) std::tie(nearest, reach) = std::pair(sets_.find(other), distance);
      });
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
    for (const auto& [piece, area] : gone.neighbours) kept.neighbours[piece] += area;
    gone = {};
    waiting_.emplace(kept.worth, std::min(a, b));
    --count_;
  }

  std::span<const RawPiece> pieces_;
  std::vector<Group> groups_;  // at the index of each one's lowest member
  std::vector<Box3> boxes_;
  std::optional<BoxTree> tree_;
  DisjointSets sets_;
  std::set<std::pair<double, uint32_t>> waiting_;
  size_t count_;
  size_t strays_ = 0;
};

}  // namespace

Gathering gather(std::vector<RawPiece> pieces, size_t wanted, double reach) {
  const size_t before = pieces.size();
  pieces = with_riders_attached(std::move(pieces));
  Merger merger(pieces);
  merger.merge_least(sliver_worth, 1, reach);
  merger.merge_least(std::numeric_limits<double>::infinity(), wanted, reach);
  pieces = joined(std::move(pieces), merger.sets());
  const size_t merged = before - pieces.size() - merger.strays();
  return {std::move(pieces), merged, merger.strays()};
}

}  // namespace vatbake::sim
