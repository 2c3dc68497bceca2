// Rigid bodies and springs (Kawai, 1978). Each node makes a small movement t and turn θ, so that a
// point x goes t + θ × x. Across a bond with centre c, normal n, area A and second moment S, let Δ
// be how far the second node's point c goes from the first's, and φ the turn between them. The face
// is a bed of springs, of rate k = 1 / (the distance between the nodes) along n and γ k across it:
//
//   σ(r) = k (n · Δ + (n × φ) · r)          the pull at r from the centre
//   2 E  = k (A (n · Δ)² + γ A |Δ across n|² + (n × φ)ᵀ S (n × φ) + γ (n · φ)² trace S)
//
// The least total energy gives K u = f. No modulus is needed, as it would not change the stresses.
// The edge of a face is taken to be where a rectangle's would be: √3 standard deviations out.
#include "sim/structure/frame.h"

#include <map>
#include <numeric>

#include "sim/core/assert.h"

namespace vatbake::sim {
namespace {

constexpr double shear_rate = 0.4;  // γ

using Six = std::array<double, 6>;
using Block = std::array<Six, 6>;

Six six_of(const Vec3& a, const Vec3& b) {
  return {a.x, a.y, a.z, b.x, b.y, b.z};
}

/// The wrench that it takes to give the second node this movement.
Six reaction(const Bond& bond, double rate, const Vec3& move, const Vec3& turn) {
  const Vec3& n = bond.normal;
  const Vec3 opening = move + turn.cross(bond.center);
  const Vec3 force = mix(n * n.dot(opening), opening, shear_rate) * (rate * bond.area);
  const double polar = bond.spread[0][0] + bond.spread[1][1] + bond.spread[2][2];
  const Vec3 moment =
      ((n.cross(turn) * bond.spread).cross(n) + n * (shear_rate * polar * n.dot(turn))) * rate;
  return six_of(force, moment + bond.center.cross(force));
}

void add_stiffness(const Bond& bond, double rate, Block& block) {
  for (int i = 0; i < 6; ++i) {
    Vec3 axis(0);
    axis[i % 3] = 1;
    const Six column =
        i < 3 ? reaction(bond, rate, axis, Vec3(0)) : reaction(bond, rate, Vec3(0), axis);
    for (size_t k = 0; k < 6; ++k) block[static_cast<size_t>(i)][k] += column[k];
  }
}

/// In order along the longest side, so that the matrix is narrow.
std::vector<uint32_t> ranks_of(std::span<const Vec3> centers, bool has_fixed) {
  const auto axis = static_cast<int>(bounds_of(centers).majorAxis());
  std::vector<uint32_t> order(centers.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](uint32_t node) { return centers[node][axis]; });
  std::vector<uint32_t> ranks(centers.size(), BondSpring::fixed);
  // Loads that balance put no force on a node that is held still.
  for (uint32_t i = 0; i + (has_fixed ? 0 : 1) < order.size(); ++i) ranks[order[i]] = i;
  return ranks;
}

Stress stress_of(const Bond& bond, double rate, const Wrench& movement) {
  const Vec3& n = bond.normal;
  const Vec3 opening = (movement.force + movement.moment.cross(bond.center)) * rate;
  const Vec3 slope = n.cross(movement.moment) * rate;
  const double pull = n.dot(opening);
  const double bending = std::sqrt(3 * std::max(slope.dot(slope * bond.spread), 0.0) / bond.area);
  const double polar = bond.spread[0][0] + bond.spread[1][1] + bond.spread[2][2];
  const double twist = rate * std::abs(n.dot(movement.moment)) * std::sqrt(polar / bond.area);
  return {std::max(bending + pull, 0.0), std::max(bending - pull, 0.0),
          shear_rate * ((opening - n * pull).length() + twist), -pull};
}

}  // namespace

Frame::Frame(std::span<const Vec3> centers, std::vector<BondSpring> springs)
    : springs_(std::move(springs)) {
  ranks_ = ranks_of(centers, std::ranges::any_of(springs_, [](const BondSpring& spring) {
                      return spring.nodes[1] == BondSpring::fixed;
                    }));
  std::map<std::pair<uint32_t, uint32_t>, Block> blocks;  // by the lower rank, and then the higher
  for (const auto& [bond, nodes] : springs_) {
    VATBAKE_ASSERT(nodes[0] != nodes[1] && bond->area > 0);
    const bool is_fixed = nodes[1] == BondSpring::fixed;
    const double length =
        (centers[nodes[0]] - (is_fixed ? bond->center : centers[nodes[1]])).length();
    rates_.push_back(1 / std::max(length, 0.05 * std::sqrt(bond->area)));
    add_stiffness(
        *bond, rates_.back(),
        blocks[std::minmax(ranks_[nodes[0]], is_fixed ? BondSpring::fixed : ranks_[nodes[1]])]);
  }
  std::vector<size_t> firsts(
      6 * (ranks_.size() - static_cast<size_t>(std::ranges::count(ranks_, BondSpring::fixed))));
  for (size_t row = 0; row < firsts.size(); ++row) firsts[row] = row / 6 * 6;
  for (const auto& [pair, block] : blocks) {
    for (size_t i = 0; i < 6 && pair.second != BondSpring::fixed; ++i)
      firsts[6 * size_t{pair.second} + i] =
          std::min(firsts[6 * size_t{pair.second} + i], 6 * size_t{pair.first});
  }
  stiffness_ = Skyline(std::move(firsts));
  for (const auto& [pair, block] : blocks) {
    const size_t low = 6 * size_t{pair.first};
    const size_t high = 6 * size_t{pair.second};
    for (size_t i = 0; i < 36; ++i) {
      const double entry = block[i / 6][i % 6];
      if (i % 6 <= i / 6) stiffness_.at(low + i / 6, low + i % 6) += entry;
      if (pair.second == BondSpring::fixed) continue;
      if (i % 6 <= i / 6) stiffness_.at(high + i / 6, high + i % 6) += entry;
      stiffness_.at(high + i / 6, low + i % 6) -= entry;
    }
  }
  stiffness_.factor();
}

std::vector<Stress> Frame::stresses(std::span<const Wrench> loads) const {
  VATBAKE_ASSERT(loads.size() == ranks_.size());
  std::vector<double> values(6 * ranks_.size());
  for (size_t node = 0; node < loads.size(); ++node) {
    if (ranks_[node] != BondSpring::fixed)
      std::ranges::copy(six_of(loads[node].force, loads[node].moment),
                        &values[6 * size_t{ranks_[node]}]);
  }
  stiffness_.solve(values);
  const auto movement_of = [&](uint32_t node) -> Wrench {
    if (node == BondSpring::fixed || ranks_[node] == BondSpring::fixed) return {};
    const double* own = &values[6 * size_t{ranks_[node]}];
    return {{own[0], own[1], own[2]}, {own[3], own[4], own[5]}};
  };
  std::vector<Stress> all;
  for (size_t i = 0; i < springs_.size(); ++i) {
    const Wrench first = movement_of(springs_[i].nodes[0]);
    const Wrench second = movement_of(springs_[i].nodes[1]);
    all.push_back(stress_of(*springs_[i].bond, rates_[i],
                            {second.force - first.force, second.moment - first.moment}));
  }
  return all;
}

}  // namespace vatbake::sim
