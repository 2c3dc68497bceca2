#include "sim/rigid/swept_world.h"

#include <BulletCollision/CollisionDispatch/btSimulationIslandManager.h>

#include "sim/core/parallel.h"
#include "sim/rigid/collision/tolerances.h"

namespace vatbake::sim {
namespace {

// A piece sleeps when it has stayed in one place. Its speed would not do, as a piece that teeters
// between two sets of contacts keeps some for ever.
constexpr float sleep_drift = 0.05F;  // units

}  // namespace

void SweptWorld::solveConstraints(btContactSolverInfo& info) {
  getSimulationIslandManager()->buildIslands(getDispatcher(), this);  // which puts them to sleep
  const std::span manifolds(getDispatcher()->getInternalManifoldPointer(),
                            static_cast<size_t>(getDispatcher()->getNumManifolds()));
  before_solving(manifolds);
  solver_.solve(bodies, manifolds, info.m_timeStep, info.m_numIterations);
}

void SweptWorld::updateActivationState(btScalar seconds) {
  for (PieceBody* body : bodies) {
    if (body->isStaticOrKinematicObject()) continue;
    if (!body->isActive()) {
      body->setLinearVelocity({0, 0, 0});
      body->setAngularVelocity({0, 0, 0});
      continue;
    }
    body->setDeactivationTime(body->getDeactivationTime() + seconds);
    body->stayed_for += seconds;
    if (body->reach_from(body->stayed_at) > sleep_drift) {
      // One that only creeps stays drowsy, or some piece of a large pile would always be awake.
      if (body->stayed_for < seconds_to_sleep) body->setDeactivationTime(0);
      body->stayed_at = body->getWorldTransform();
      body->stayed_for = 0;
    }
    body->setActivationState(body->getDeactivationTime() > seconds_to_sleep ? WANTS_DEACTIVATION
                                                                            : ACTIVE_TAG);
  }
}

void SweptWorld::updateAabbs() {
  const float seconds = getDispatchInfo().m_timeStep;
  parallel_for(static_cast<size_t>(m_collisionObjects.size()), 128, [&](size_t i) {
    auto& body = *static_cast<PieceBody*>(m_collisionObjects[static_cast<int>(i)]);
    if (!body.is_moving()) return;
    const btVector3 move = body.getLinearVelocity() * seconds;
    body.travel = caution * move.length();
    body.swing = caution * body.getAngularVelocity().length() * seconds * body.piece().radius;
    const btVector3 slack = btVector3(1, 1, 1) * (tolerance::near + body.swing);
    btVector3 low;
    btVector3 high;
    body.shape->getAabb(body.getWorldTransform(), low, high);
    low.setMin(low + move);
    high.setMax(high + move);
    getBroadphase()->setAabb(body.getBroadphaseHandle(), low - slack, high + slack, nullptr);
    body.is_hidden = body.is_free() && high.y() + slack.y() < hidden_below;
  });
}

}  // namespace vatbake::sim
