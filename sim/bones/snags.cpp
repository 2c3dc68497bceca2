// A simulation cannot see ahead. Hair that swings out just before a head rolls over it is wedged
// against the ground, and no force frees it. A bake can see ahead, and holds the swing back.
//
// Each tick gets a share x, from 0 for the whole swing to 1 for none. With d the deepest overlap at
// that share, in snag depths, the shares lower
//
//   E = Σ max(d − 1, 0) + restraint × x + (τ dx/dt)²
//
// so they change gently where they can, and quickly where they must. They come in a few levels, and
// are found by dynamic programming (Viterbi, 1967).
#include "sim/bones/snags.h"

#include "sim/bones/contacts.h"
#include "sim/core/assert.h"
#include "sim/core/parallel.h"

namespace vatbake::sim {
namespace {

constexpr size_t levels = 24;
constexpr double restraint = 0.05;     // more gives up less swing, and leaves more overlap
constexpr double fade_time = 0.02;     // s; τ
constexpr size_t snag_test_ticks = 4;  // between two looks for a snag
constexpr double barred = std::numeric_limits<double>::infinity();

using LevelCosts = std::array<double, levels + 1>;

double share_of(size_t level) {
  return static_cast<double>(level) / levels;
}

Transform held_back(const Transform& deviation, size_t level) {
  return mix(deviation, Transform(), share_of(level));
}

/// In metres.
struct Overlap {
  double fitted = 0;  // into fitted shapes
  double any = 0;
};

Overlap overlap_at(std::span<const Link> links, const Couplings& couplings, const DriveView& drive,
                   std::span<const Transform> deviations, size_t level) {
  std::vector<BodyState> bodies;
  Transform joint;
  for (size_t i = 0; i < links.size(); ++i) {
    joint = within(links[i].root == i ? drive.joints[i] : within(joint, drive.joints[i]),
                   held_back(deviations[i], level));
    bodies.push_back({joint(links[i].center), joint.turn});
  }
  Overlap overlap;
  for (const auto& [pair, depth] : ContactReader(couplings, {links, bodies, {}, drive}).depths()) {
    overlap.any = std::max(overlap.any, depth);
    if (couplings.pairs[pair].rest_gap) overlap.fitted = std::max(overlap.fitted, depth);
  }
  return overlap;
}

/// Marks the ticks that are near enough to this one to fade toward it. A loop's last is its first.
void mark_round(size_t tick, bool loops, std::vector<bool>& marked) {
  const size_t period = marked.size() - 1;
  for (size_t other = 0; other < marked.size(); ++other) {
    const size_t apart = std::max(tick, other) - std::min(tick, other);
    if (std::min(apart, loops ? period - apart : apart) <= levels + snag_test_ticks)
      marked[other] = true;
  }
}

/// The level of each tick, and the sum of their costs.
struct LevelPath {
  double cost = 0;
  std::vector<size_t> levels;
};

/// A change of n levels between two ticks costs `haste` × n². Both ends are at `seam`, if given.
LevelPath cheapest_path(std::vector<LevelCosts> costs, double haste, std::optional<size_t> seam) {
  const auto cheapest_way_to = [&](size_t tick, size_t level) {
    std::pair best{barred, size_t{0}};
    for (size_t from = 0; from <= levels; ++from) {
      const double change = static_cast<double>(level) - static_cast<double>(from);
      best = std::min(best, {costs[tick - 1][from] + haste * change * change, from});
    }
    return best;
  };
  for (size_t level = 0; seam && level <= levels; ++level) {
    if (level != *seam) costs[0][level] = costs.back()[level] = barred;
  }
  for (size_t tick = 1; tick < costs.size(); ++tick) {
    for (size_t level = 0; level <= levels; ++level) {
      if (costs[tick][level] < barred) costs[tick][level] += cheapest_way_to(tick, level).first;
    }
  }
  std::vector<size_t> path(costs.size());
  path.back() = static_cast<size_t>(std::ranges::min_element(costs.back()) - costs.back().begin());
  for (size_t tick = path.size() - 1; tick > 0; --tick)
    path[tick - 1] = cheapest_way_to(tick, path[tick]).second;
  return {costs.back()[path.back()], path};
}

std::vector<size_t> best_levels(const std::vector<LevelCosts>& costs, double haste, bool loops) {
  LevelPath best = cheapest_path(costs, haste, loops ? std::optional<size_t>(0) : std::nullopt);
  for (size_t seam = 1; loops && seam <= levels && costs[0][seam] < barred; ++seam) {
    if (LevelPath other = cheapest_path(costs, haste, seam); other.cost < best.cost)
      best = std::move(other);
  }
  return best.levels;
}

}  // namespace

bool ease_snags(std::span<const Link> links, const Couplings& couplings, const Drives& drives,
                double tick, bool loops, double snag_depth, std::span<Transform> deviations) {
  VATBAKE_ASSERT(tick > 0 && deviations.size() == drives.size() * links.size());
  const auto is_fitted = [](const Pair& pair) { return pair.rest_gap.has_value(); };
  if (!(snag_depth > 0) || std::ranges::none_of(couplings.pairs, is_fitted)) return false;
  const auto overlap = [&](size_t at, size_t level) {
    return overlap_at(links, couplings, drives[at],
                      deviations.subspan(at * links.size(), links.size()), level);
  };
  std::vector<bool> is_near(drives.size());
  for (size_t at = 0; at < drives.size(); at += snag_test_ticks) {
    if (overlap(at, 0).fitted > snag_depth) mark_round(at, loops, is_near);
  }
  if (std::ranges::count(is_near, true) == 0) return false;

  std::vector<LevelCosts> costs(drives.size());
  for (size_t at = 0; at < drives.size(); ++at) {
    stop_if_cancelled();
    std::fill(costs[at].begin() + 1, costs[at].end(), barred);
    for (size_t level = 0; is_near[at] && level <= levels; ++level)
      costs[at][level] =
          std::max(overlap(at, level).any / snag_depth - 1, 0.0) + restraint * share_of(level);
  }
  const double pace = fade_time / tick / levels;
  const std::vector<size_t> path = best_levels(costs, pace * pace, loops);
  for (size_t i = 0; i < deviations.size(); ++i)
    deviations[i] = held_back(deviations[i], path[i / links.size()]);
  return std::ranges::max(path) > 0;
}

}  // namespace vatbake::sim
