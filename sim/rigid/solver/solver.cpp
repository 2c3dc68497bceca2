// Projected Gauss-Seidel on the contacts' velocities (Catto, 2005). For a contact between bodies a
// and b, with normal n, arms ra and rb from their centres of mass, and gap d, in a step of h:
//
//   u = va + ωa × ra − vb − ωb × rb                the velocity at which they part
//   m = 1 / (1/ma + 1/mb + (ra × n) · Ia⁻¹ (ra × n) + (rb × n) · Ib⁻¹ (rb × n))
//   λ ← max(λ + m (−max(d, 0) / h − n · u), 0)     the impulse along n
//   λt ← λt − mt ut, shortened to at most μ λ      friction, with ut the part of u across n
//
// mt is the least m of any direction across n. A contact that does not touch yet only stops its gap
// from closing past zero. Each λ starts from the last step's, and those of one manifold add up to
// no more than the weaker body can bear. Overlap is undone by a second solve, with a target of
// −0.4 d / h, whose velocities move the bodies and are then thrown away. So it gives them no speed.
#include "sim/rigid/solver/solver.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <numeric>
#include <utility>

#include "sim/core/parallel.h"
#include "sim/rigid/collision/tolerances.h"

namespace vatbake::sim {
namespace {

constexpr size_t touches_a_slab = 600;  // at the least
constexpr size_t bodies_a_slab = 1000;  // and with more than four slabs, this many too
constexpr size_t most_slabs = 32;
constexpr size_t bins = 1024;  // along the axis that is divided

btVector3 vector_of(const std::array<float, 4>& v) {
  return {v[0], v[1], v[2]};
}

btVector3 spin_from(const Inertia& inertia, const btVector3& torque) {
  const std::array<float, 6>& m = inertia.inverse;
  return btMatrix3x3(m[0], m[5], m[4], m[5], m[1], m[3], m[4], m[3], m[2]) * torque;
}

void apply(const Strand& strand, const btVector3& impulse, std::span<const Inertia> inertias,
           std::span<Velocity> velocities) {
  for (size_t side = 0; side < 2; ++side) {
    const Inertia& inertia = inertias[strand.carriers[side]];
    const btVector3 own = side == 0 ? impulse : -impulse;
    const btVector3 spin = spin_from(inertia, (strand.points[side] - inertia.center).cross(own));
    for (int axis = 0; axis < 3; ++axis) {
      velocities[strand.carriers[side]].linear.at(axis) += own[axis] * inertia.inverse_mass;
      velocities[strand.carriers[side]].angular.at(axis) += spin[axis];
    }
  }
}

/// As friction is, but in all three directions.
void hold(Strand& strand, std::span<const Inertia> inertias, std::span<Velocity> velocities) {
  std::array<btVector3, 2> arms;
  btVector3 parting(0, 0, 0);
  for (size_t side = 0; side < 2; ++side) {
    const Velocity& velocity = velocities[strand.carriers[side]];
    arms[side] = strand.points[side] - inertias[strand.carriers[side]].center;
    parting += (vector_of(velocity.linear) + vector_of(velocity.angular).cross(arms[side])) *
               (side == 0 ? 1 : -1);
  }
  if (parting.fuzzyZero()) return;
  float lightness = 0;
  for (size_t side = 0; side < 2; ++side) {
    const Inertia& inertia = inertias[strand.carriers[side]];
    const btVector3 torque = arms[side].cross(parting.normalized());
    lightness += inertia.inverse_mass + torque.dot(spin_from(inertia, torque));
  }
  if (lightness == 0) return;
  btVector3 wanted = strand.impulse - parting / lightness;
  if (wanted.length() > strand.strength) wanted *= strand.strength / wanted.length();
  apply(strand, wanted - std::exchange(strand.impulse, wanted), inertias, velocities);
}

/// Along the axis on which they are most spread, so that each part has an equal weight of them.
void divide_evenly(std::span<const Inertia> inertias, size_t parts,
                   std::span<uint32_t> weights_to_parts) {
  Box3 box;
  Vec3 sum(0);
  Vec3 squares(0);
  double total = 0;
  for (size_t i = 0; i < inertias.size(); ++i) {
    if (weights_to_parts[i] == 0) continue;
    const Vec3 center = from_bullet(inertias[i].center);
    box.extendBy(center);
    sum += center * weights_to_parts[i];
    squares += center * center * weights_to_parts[i];
    total += weights_to_parts[i];
  }
  const int axis = to_bullet(squares - sum * sum / total).maxAxis();
  const double scale = (bins - 1) / std::max(box.size()[axis], 1e-9);
  const auto bin_of = [&](size_t i) {
    return static_cast<size_t>(
        std::clamp((inertias[i].center[axis] - box.min[axis]) * scale, 0.0, bins - 1.0));
  };
  std::array<size_t, bins + 1> before{};
  for (size_t i = 0; i < inertias.size(); ++i) before[bin_of(i) + 1] += weights_to_parts[i];
  std::partial_sum(before.begin(), before.end(), before.begin());
  for (size_t i = 0; i < inertias.size(); ++i)
    weights_to_parts[i] = static_cast<uint32_t>(before[bin_of(i)] * parts / (before.back() + 1));
}

std::span<const std::vector<Touch>> share_of(std::span<const std::vector<Touch>> runs,
                                             size_t share) {
  const size_t first = runs.size() * share / touch_shares;
  return runs.subspan(first, runs.size() * (share + 1) / touch_shares - first);
}

/// Adds to each body how much work its touches are, and returns their number. A collider that is
/// near but not touched must not change the order of the other contacts, so its own are left out.
size_t add_weights(std::span<const std::vector<Touch>> runs, std::span<uint32_t> weights) {
  size_t count = 0;
  for (const std::vector<Touch>& run : runs) {
    for (const Touch& touch : run) {
      if (touch.has_collider) continue;
      ++count;
      for (const uint32_t carrier : touch.carriers) weights[carrier] += touch.is_busy ? 2 : 1;
    }
  }
  return count;
}

size_t zone_of(const Touch& touch, std::span<const uint32_t> half_slabs, size_t slabs) {
  if (touch.has_collider) return 2 * slabs;
  const auto [first, second] = touch.carriers;
  const uint32_t a = half_slabs[first == ground_index ? second : first];
  const uint32_t b = half_slabs[second == ground_index ? first : second];
  if (a / 2 == b / 2) return a / 2;
  if ((a + 1) / 2 == (b + 1) / 2) return slabs + a / 2 - (a % 2 == 0 ? 1 : 0);
  return 2 * slabs - 1;
}

}  // namespace

void Solver::divide(const StepInput& input, std::span<const std::vector<Touch>> touches) {
  const size_t grain = slabs_ == 1 ? touch_shares : 1;  // a few contacts are not worth a thread
  std::atomic<size_t> count = 0;
  parallel_for(touch_shares, grain, [&](size_t share) {
    weights_[share].assign(input.views.size(), 0);
    count += add_weights(share_of(touches, share), weights_[share]);
  });
  half_slabs_.assign(input.views.size(), 0);
  for (const std::vector<uint32_t>& own : weights_)
    std::ranges::transform(half_slabs_, own, half_slabs_.begin(), std::plus());
  half_slabs_[ground_index] = 0;
  const auto bodies = half_slabs_.size() - static_cast<size_t>(std::ranges::count(half_slabs_, 0U));
  slabs_ = std::bit_floor(std::clamp<size_t>(
      std::min(count / touches_a_slab, std::max<size_t>(bodies / bodies_a_slab, 4)), 1,
      most_slabs));
  if (count > 0) divide_evenly(input.inertias, 2 * slabs_, half_slabs_);

  zones_.resize(2 * slabs_ + 1);
  parallel_for(touch_shares, grain, [&](size_t share) {
    for (Zone& zone : zones_) zone.touches[share].clear();
    for (const std::vector<Touch>& run : share_of(touches, share)) {
      for (const Touch& touch : run)
        zones_[zone_of(touch, half_slabs_, slabs_)].touches[share].push_back(&touch);
    }
  });
}

template <class Work>
void Solver::for_each_zone(Work work) {
  parallel_for(slabs_, 1, [&](size_t i) { work(zones_[i]); });
  parallel_for(slabs_ - 1, 1, [&](size_t i) { work(zones_[slabs_ + i]); });
  work(zones_[2 * slabs_ - 1]);
  work(zones_[2 * slabs_]);
}

bool Solver::run(SolverPass pass, std::vector<Velocity>& those, float least_change) {
  std::atomic<bool> has_changed = false;
  for_each_zone([&](Zone& zone) {
    if (run_pass(pass, zone.batches(), those.data(), least_change)) has_changed = true;
  });
  return has_changed;
}

void Solver::solve(const StepInput& input, std::span<const std::vector<Touch>> touches,
                   std::span<Strand> strands, int iterations) {
  pushes.assign(velocities.size(), {});
  colors_.resize(velocities.size());
  divide(input, touches);
  for_each_zone([&](Zone& zone) { zone.prepare(input, colors_, velocities.data()); });
  const float least_change = tolerance::settled / input.seconds;
  for (int i = 0; i < iterations; ++i) {
    for (Strand& strand : strands) hold(strand, input.inertias, velocities);
    if (!run(SolverPass::solve, velocities, least_change) && strands.empty()) break;
  }
  for (int i = 0; i <= iterations / 2; ++i) {
    if (!run(SolverPass::push, pushes, least_change)) break;
  }
  parallel_for(zones_.size(), slabs_ == 1 ? zones_.size() : 1,
               [&](size_t i) { zones_[i].keep_impulses(); });
}

}  // namespace vatbake::sim
