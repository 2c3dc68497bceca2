// Projected Gauss-Seidel on the contacts' velocities (Catto, 2005). For a contact between bodies a
// and b, with normal n, arms ra and rb from their centres of mass, and gap d, in a step of h:
//
//   u = n · (va + ωa × ra − vb − ωb × rb)          the speed at which they part
//   m = 1 / (1/ma + 1/mb + (ra × n) · Ia⁻¹ (ra × n) + (rb × n) · Ib⁻¹ (rb × n))
//   λ ← max(λ + m (−max(d, 0) / h − u), 0)         the impulse along n
//
// So a contact that does not touch yet only stops its gap from closing past zero. Friction is the
// same along two tangents, with a target speed of 0 and |λt| ≤ μ λ. Each λ starts from the last
// step's. Overlap is undone by a second solve, with a target of −0.4 d / h, whose velocities move
// the bodies and are then thrown away. That way it gives them no speed.
#include "sim/rigid/solver/solver.h"

#include <LinearMath/btTransformUtil.h>

#include <algorithm>
#include <bit>

#include "sim/core/parallel.h"
#include "sim/rigid/collision/tolerances.h"

namespace vatbake::sim {
namespace {

constexpr size_t colors = 64;  // and one more, whose manifolds are solved one by one
constexpr float carried_over =
    0.97F;                          // of the last step's impulses; piles creep by what is left out
constexpr float pushed_out = 0.4F;  // of an overlap, in one step
constexpr size_t batches_a_task = 24;

const PieceBody& body_of(const btPersistentManifold& manifold, size_t side) {
  return *static_cast<const PieceBody*>(side == 0 ? manifold.getBody0() : manifold.getBody1());
}

void put(WideVector& wide, size_t lane, const btVector3& v) {
  wide[0][lane] = v.x();
  wide[1][lane] = v.y();
  wide[2][lane] = v.z();
}

Velocity free_velocity(const PieceBody& body, float seconds) {
  if (!body.is_moving()) return {};
  btVector3 linear = body.getLinearVelocity();
  btVector3 angular = body.getAngularVelocity();
  if (body.is_free()) {
    linear += body.getTotalForce() * (body.getInvMass() * seconds);
    angular += body.computeGyroscopicImpulseImplicit_Body(seconds);
  }
  return {linear.x(), linear.y(), linear.z(), angular.x(), angular.y(), angular.z()};
}

void load_lane(const btPersistentManifold& manifold, size_t lane, float seconds,
               ContactBatch& batch) {
  const PieceBody& a = body_of(manifold, 0);
  const PieceBody& b = body_of(manifold, 1);
  for (size_t side = 0; side < 2; ++side) {
    const PieceBody& body = side == 0 ? a : b;
    batch.sides[side].slot[lane] = body.slot();
    if (!body.is_free()) continue;
    const btMatrix3x3& m = body.getInvInertiaTensorWorld();
    const std::array entries{m[0][0], m[1][1], m[2][2], m[1][2], m[0][2], m[0][1]};
    batch.sides[side].inverse_mass[lane] = body.getInvMass();
    for (size_t i = 0; i < 6; ++i) batch.sides[side].inverse_inertia[i][lane] = entries[i];
  }
  batch.friction[lane] = manifold.getContactPoint(0).m_combinedFriction;
  for (int i = 0; i < manifold.getNumContacts(); ++i) {
    const btManifoldPoint& source = manifold.getContactPoint(i);
    ContactBatch::Point& point = batch.points[static_cast<size_t>(i)];
    const std::array arms{source.m_positionWorldOnA - a.getCenterOfMassPosition(),
                          source.m_positionWorldOnB - b.getCenterOfMassPosition()};
    put(point.arms[0], lane, arms[0]);
    put(point.arms[1], lane, arms[1]);
    put(point.normal, lane, source.m_normalWorldOnB);
    put(point.tangent, lane, source.m_lateralFrictionDir1);
    point.impulses[0][lane] = source.m_appliedImpulse * carried_over;
    point.impulses[1][lane] = source.m_appliedImpulseLateral1 * carried_over;
    point.impulses[2][lane] = source.m_appliedImpulseLateral2 * carried_over;
    const float gap = source.m_distance1 + tolerance::slop;
    point.speed[lane] = -std::max(gap, 0.0F) / seconds;
    if (source.m_combinedRestitution > 0)
      point.speed[lane] -= source.m_combinedRestitution *
                           source.m_normalWorldOnB.dot(a.getVelocityInLocalPoint(arms[0]) -
                                                       b.getVelocityInLocalPoint(arms[1]));
    point.push_speed[lane] = -gap * (gap < 0 ? pushed_out : 1) / seconds;
    batch.overlaps = batch.overlaps || gap < 0;
  }
}

void load(std::span<btPersistentManifold* const> lanes, float seconds, ContactBatch& batch) {
  batch.count = static_cast<uint32_t>(lanes[0]->getNumContacts());
  batch.sides = {};
  batch.friction = {};
  batch.overlaps = false;
  std::fill_n(batch.points.begin(), batch.count, ContactBatch::Point());
  for (size_t lane = 0; lane < batch_width && lanes[lane] != nullptr; ++lane)
    load_lane(*lanes[lane], lane, seconds, batch);
}

void keep_impulses(const ContactBatch& batch, std::span<btPersistentManifold* const> lanes) {
  for (size_t lane = 0; lane < batch_width && lanes[lane] != nullptr; ++lane) {
    for (size_t i = 0; i < static_cast<size_t>(lanes[lane]->getNumContacts()); ++i) {
      btManifoldPoint& point = lanes[lane]->getContactPoint(static_cast<int>(i));
      point.m_appliedImpulse = batch.points[i].impulses[0][lane];
      point.m_appliedImpulseLateral1 = batch.points[i].impulses[1][lane];
      point.m_appliedImpulseLateral2 = batch.points[i].impulses[2][lane];
    }
  }
}

}  // namespace

void Solver::sort_into_colors(size_t slots, std::span<btPersistentManifold* const> manifolds) {
  bins_.resize(4 * (colors + 1));
  for (auto& bin : bins_) bin.clear();
  std::vector<uint64_t> taken(slots);
  for (btPersistentManifold* manifold : manifolds) {
    const uint32_t a = body_of(*manifold, 0).is_free() ? body_of(*manifold, 0).slot() : 0;
    const uint32_t b = body_of(*manifold, 1).is_free() ? body_of(*manifold, 1).slot() : 0;
    if (a == 0 && b == 0) continue;
    const auto color = static_cast<size_t>(std::countr_one(taken[a] | taken[b]));
    for (const uint32_t slot : {a, b})
      taken[slot] |= slot != 0 && color < colors ? uint64_t{1} << color : 0;
    bins_[4 * color + 4 - static_cast<size_t>(manifold->getNumContacts())].push_back(manifold);
  }
}

void Solver::fill_batches() {
  lanes_.clear();
  color_ends_.clear();
  // Within a colour the fullest manifolds come first, so that a batch's lanes have like work.
  for (size_t color = 0; color <= colors; ++color) {
    const size_t width = color < colors ? batch_width : 1;
    size_t count = 0;
    for (const auto& bin : std::span(bins_).subspan(4 * color, 4)) {
      for (btPersistentManifold* manifold : bin) {
        if (count % width == 0) lanes_.emplace_back();
        lanes_.back()[count++ % width] = manifold;
        if (width == 1) color_ends_.push_back(lanes_.size());
      }
    }
    if (width > 1 && count > 0) color_ends_.push_back(lanes_.size());
  }
  batches_.resize(std::max(batches_.size(), lanes_.size()));
}

void Solver::run(Pass pass, std::vector<Velocity>& velocities) {
  size_t first = 0;
  for (const size_t end : color_ends_) {
    parallel_for(end - first, batches_a_task, [&](size_t i) {
      if (ContactBatch& batch = batches_[first + i]; pass != Pass::push || batch.overlaps)
        run_pass(pass, batch, velocities.data());
    });
    first = end;
  }
}

void Solver::iterate(Pass pass, std::vector<Velocity>& velocities, int most, float least_change) {
  const auto is_near = [&](const Velocity& a, const Velocity& b) {
    return std::ranges::equal(a, b,
                              [&](float x, float y) { return std::abs(x - y) < least_change; });
  };
  for (int i = 0; i < most; ++i) {
    before_ = velocities;
    run(pass, velocities);
    if (std::ranges::equal(velocities, before_, is_near)) return;
  }
}

void Solver::solve(std::span<PieceBody* const> bodies,
                   std::span<btPersistentManifold* const> manifolds, float seconds,
                   int iterations) {
  velocities_.resize(bodies.size() + 1);
  pushes_.assign(bodies.size() + 1, {});
  parallel_for(bodies.size(), 256,
               [&](size_t i) { velocities_[i + 1] = free_velocity(*bodies[i], seconds); });
  sort_into_colors(velocities_.size(), manifolds);
  fill_batches();
  parallel_for(lanes_.size(), batches_a_task,
               [&](size_t i) { load(lanes_[i], seconds, batches_[i]); });
  run(Pass::prepare, velocities_);
  iterate(Pass::solve, velocities_, iterations, tolerance::settled / seconds);
  iterate(Pass::push, pushes_, iterations / 2 + 1, tolerance::settled / seconds);
  parallel_for(lanes_.size(), batches_a_task,
               [&](size_t i) { keep_impulses(batches_[i], lanes_[i]); });
  parallel_for(bodies.size(), 256, [&](size_t i) {
    PieceBody& body = *bodies[i];
    if (!body.is_free()) return;
    const Velocity& v = velocities_[i + 1];
    const Velocity& push = pushes_[i + 1];
    body.setLinearVelocity({v[0], v[1], v[2]});
    body.setAngularVelocity({v[3], v[4], v[5]});
    if (std::ranges::count(push, 0.0F) == std::ssize(push)) return;
    btTransform moved;
    btTransformUtil::integrateTransform(body.getWorldTransform(), {push[0], push[1], push[2]},
                                        {push[3], push[4], push[5]}, seconds, moved);
    body.setWorldTransform(moved);
  });
}

}  // namespace vatbake::sim
