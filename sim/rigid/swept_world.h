// Bullet's step, with our solver, our rule for sleep, and boxes that look ahead.
#pragma once

#include <BulletDynamics/Dynamics/btDiscreteDynamicsWorld.h>

#include <functional>

#include "sim/rigid/solver/solver.h"

namespace vatbake::sim {

/// Each box covers where its piece goes in the step, so that pairs exist before they touch.
class SweptWorld : public btDiscreteDynamicsWorld {
 public:
  using btDiscreteDynamicsWorld::btDiscreteDynamicsWorld;

  std::vector<PieceBody*> bodies;
  float hidden_below = -BT_LARGE_FLOAT;
  float seconds_to_sleep = 0;
  float caution = 1;  // the share of its own spin and speed that a piece makes contacts ahead for
  std::function<void(std::span<btPersistentManifold* const>)> before_solving;

  void solveConstraints(btContactSolverInfo& info) override;

  void saveKinematicState(btScalar /*seconds*/) override {}  // `drive` sets their velocities

  void updateActivationState(btScalar seconds) override;

  void updateAabbs() override;

 private:
  Solver solver_;
};

}  // namespace vatbake::sim
