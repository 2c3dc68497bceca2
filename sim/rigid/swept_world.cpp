// Speeds here are in √(g · the unit of length), and times in √(the unit of length / g).
#include "sim/rigid/swept_world.h"

#include <LinearMath/btTransformUtil.h>

#include "sim/core/parallel.h"
#include "sim/rigid/collision/prefetch.h"
#include "sim/rigid/collision/tolerances.h"

namespace vatbake::sim {
namespace {

// A piece is drowsy when it has stayed in one place. Its speed would not do, as a piece that
// teeters between two sets of contacts keeps some for ever.
constexpr float sleep_drift = 0.05F;  // units
constexpr float sleep_delay = 4;
constexpr float waking_speed = 0.2F;
constexpr float least_bounce = 0.24F;

// Ideal solids rock on their edges almost for ever, where stone would grind to a stop.
constexpr float rocking_speed = 0.09F;  // of a corner; slower turns are damped
constexpr float rocking_damping = 4;

std::array<float, 4> padded(const btVector3& v) {
  return {v.x(), v.y(), v.z(), 0};
}

btVector3 unpadded(const std::array<float, 4>& v) {
  return {v[0], v[1], v[2]};
}

/// A body is over a kilobyte, of which the work reads most if it moves.
template <class Work>
void for_each_body(std::span<PieceBody* const> bodies, std::span<const BodyView> views, Work work) {
  parallel_for(bodies.size(), 64, [&](size_t i) {
    if (i + 2 < bodies.size() && views[i + 2].is_moving) prefetch(std::span(bodies[i + 2], 1));
    work(*bodies[i], i);
  });
}

}  // namespace

bool SweptWorld::is_drowsy(const PieceBody& body) const {
  return body.is_free() && body.getDeactivationTime() * pace() > sleep_delay;
}

void SweptWorld::disturb_round(const PieceBody& body) {
  const BodyView& own = broad_phase_.views[body.index()];
  for (const BodyView& view : broad_phase_.views) {
    if (view.is_drowsy && gap_between(own.low, own.high, view.low, view.high) <= 0)
      bodies[view.carrier]->activate();
  }
}

void SweptWorld::predictUnconstraintMotion(btScalar seconds) {
  // A section comes first, as its pieces read its velocity.
  const auto damp = [&](PieceBody& body) {
    if (body.is_free() && body.isActive()) body.applyDamping(seconds);
  };
  for (PieceBody* section : sections) damp(*section);
  for_each_body(bodies, broad_phase_.views, [&](PieceBody& body, size_t index) {
    if (broad_phase_.views[index].is_moving) prefetch_shapes(broad_phase_.views, index);
    if (broad_phase_.views[index].shape != nullptr) damp(body);
    update_view(body, seconds);
  });
}

void SweptWorld::update_view(PieceBody& body, float seconds) {
  BodyView& view = broad_phase_.views[body.index()];
  const PieceBody& carrier = body.carrier();
  const bool was_moving = view.is_moving;
  view.carrier = carrier.isStaticObject() ? ground_index : carrier.index();
  view.is_moving = !carrier.isStaticObject() && carrier.isActive();
  view.is_drowsy = is_drowsy(carrier);
  view.is_loose = body.is_free();
  body.loose_for -= seconds;
  if (body.loose_for < 0) view.play = 0;
  if (!view.is_moving && !was_moving) return;

  if (body.section != nullptr)
    body.setWorldTransform(carrier.getWorldTransform() * body.in_section);
  view.transform = body.getWorldTransform();
  view.velocity = carrier.getVelocityInLocalPoint(view.transform.getOrigin() -
                                                  carrier.getCenterOfMassPosition());
  view.spin = carrier.getAngularVelocity();
  view.is_lively =
      carrier.is_free() ? !view.is_drowsy : !(view.velocity.isZero() && view.spin.isZero());
  if (view.shape == nullptr || body.is_parked) return;
  const btVector3 move = view.velocity * seconds;
  view.travel = caution * move.length();
  view.swing = caution * view.spin.length() * seconds * view.radius;
  const btVector3 slack = btVector3(1, 1, 1) * (tolerance::near + view.swing);
  view.shape->getAabb(view.transform, view.low, view.high);
  view.low.setMin(view.low + move);
  view.high.setMax(view.high + move);
  view.low -= slack;
  view.high += slack;
  view.is_hidden = carrier.is_free() && view.high.y() < hidden_below;
}

/// A drowsy piece sleeps unless a lively one is near. So the quiet end of a pile costs nothing
/// while debris still lands on the other, and to the solver it is as the ground is.
void SweptWorld::wake_and_sleep() {
  std::vector<BodyView>& views = broad_phase_.views;
  for (const BroadPhase::Finds& found : broad_phase_.finds) {
    for (const uint32_t i : found.disturbed) bodies[views[i].carrier]->is_disturbed = true;
  }
  parallel_for(bodies.size(), 512, [&](size_t i) {
    if (!views[i].is_drowsy) return;
    PieceBody& body = *bodies[i];
    views[i].is_moving = body.carrier().is_disturbed;
    if (body.section == nullptr)
      body.forceActivationState(body.is_disturbed ? ACTIVE_TAG : ISLAND_SLEEPING);
    if (views[i].is_moving) return;
    views[i].velocity = views[i].spin = {0, 0, 0};
    body.setLinearVelocity({0, 0, 0});
    body.setAngularVelocity({0, 0, 0});
  });
}

void SweptWorld::performDiscreteCollisionDetection() {
  computeOverlappingPairs();
  wake_and_sleep();
  narrow_phase_.add(broad_phase_.finds, bodies.size());
  narrow_phase_.update(broad_phase_.views, rules);
}

void SweptWorld::solveConstraints(btContactSolverInfo& info) {
  before_solving();
  inertias_.resize(bodies.size());
  solver_.velocities.resize(bodies.size());
  for_each_body(bodies, broad_phase_.views, [&](const PieceBody& body, size_t i) {
    const BodyView& view = broad_phase_.views[i];
    inertias_[i] = {view.transform.getOrigin()};
    solver_.velocities[i] = {padded(view.velocity), padded(view.spin)};
    if (!view.is_moving || !body.is_free()) return;
    const btMatrix3x3& m = body.getInvInertiaTensorWorld();
    inertias_[i] = {body.getCenterOfMassPosition(),
                    body.getInvMass(),
                    {m[0][0], m[1][1], m[2][2], m[1][2], m[0][2], m[0][1]}};
    solver_.velocities[i] = {
        padded(view.velocity + m_gravity * info.m_timeStep),
        padded(view.spin + body.computeGyroscopicImpulseImplicit_Body(info.m_timeStep))};
  });
  for (Strand& strand : strands) {
    for (uint32_t& end : strand.carriers)
      end = broad_phase_.views[end].is_moving ? broad_phase_.views[end].carrier : ground_index;
  }
  solver_.solve({broad_phase_.views, inertias_, info.m_timeStep, least_bounce * pace()}, touches(),
                strands, info.m_numIterations);
}

void SweptWorld::move(PieceBody& body, float seconds) {
  const Velocity& push = solver_.pushes[body.index()];
  if (push.linear != Velocity().linear || push.angular != Velocity().angular) {
    btTransform moved;
    btTransformUtil::integrateTransform(body.getWorldTransform(), unpadded(push.linear),
                                        unpadded(push.angular), seconds, moved);
    body.setWorldTransform(moved);
  }
  body.setLinearVelocity(unpadded(solver_.velocities[body.index()].linear));
  body.setAngularVelocity(unpadded(solver_.velocities[body.index()].angular));
  btRigidBody* one = &body;
  integrateTransformsInternal(&one, 1, seconds);

  const float spin = body.getAngularVelocity().length();
  float kept = spin > max_spin ? max_spin / spin : 1;
  // A section is spared, as a tower starts to lean very slowly.
  if (spin * body.radius < rocking_speed * pace() && body.members.empty())
    kept /= 1 + rocking_damping * pace() * seconds;
  body.setAngularVelocity(body.getAngularVelocity() * kept);

  const bool is_quick =
      body.getLinearVelocity().length() + spin * body.radius > waking_speed * pace();
  body.setDeactivationTime(body.getDeactivationTime() + seconds);
  body.stayed_for += seconds;
  if (is_quick && is_drowsy(body)) body.setDeactivationTime(0);
  if (body.reach_from(body.stayed_at) < sleep_drift) return;
  // One that only creeps stays drowsy, or some piece of a large pile would always be awake.
  if (body.stayed_for * pace() < sleep_delay) body.setDeactivationTime(0);
  body.stayed_at = body.getWorldTransform();
  body.stayed_for = 0;
}

void SweptWorld::integrateTransforms(btScalar seconds) {
  for_each_body(bodies, broad_phase_.views, [&](PieceBody& body, size_t /*index*/) {
    body.is_disturbed = false;
    if (body.is_free() && body.isActive()) move(body, seconds);
  });
}

}  // namespace vatbake::sim
