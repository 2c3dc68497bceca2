// Bullet's step, on all threads, with our collision, our solver and our rule for sleep.
#pragma once

#include <BulletDynamics/Dynamics/btDiscreteDynamicsWorld.h>

#include <functional>

#include "sim/rigid/collision/narrow_phase.h"
#include "sim/rigid/piece_body.h"
#include "sim/rigid/solver/solver.h"

namespace vatbake::sim {

/// Each box covers where its piece goes in the step, so that pairs exist before they touch.
class SweptWorld : public btDiscreteDynamicsWorld {
 public:
  SweptWorld(btDispatcher* dispatcher, BroadPhase& broad_phase,
             btCollisionConfiguration* configuration)
      : btDiscreteDynamicsWorld(dispatcher, &broad_phase, nullptr, configuration),
        broad_phase_(broad_phase) {}

  std::vector<PieceBody*> bodies;    // as the views are ordered
  std::vector<PieceBody*> sections;  // those of them that have no shape, but for the ground
  std::vector<Strand> strands;       // with their bodies in place of their carriers
  PairRules rules;
  float hidden_below = -BT_LARGE_FLOAT;
  float caution = 1;  // the share of its own spin and speed that a piece makes contacts ahead for
  float max_spin = 0;
  std::function<void()> before_solving;

  [[nodiscard]] std::span<const std::vector<Touch>> touches() const {
    return narrow_phase_.touches();
  }

  /// Has a piece that has just begun or ceased to matter wake those round it.
  void disturb_round(const PieceBody& body);

  // Bullet calls these in this order.
  void saveKinematicState(btScalar /*seconds*/) override {}  // `drive` sets their velocities
  void applyGravity() override {}                            // as `solveConstraints` starts
  void predictUnconstraintMotion(btScalar seconds) override;
  void createPredictiveContacts(btScalar /*seconds*/) override {}  // every contact is made ahead
  void performDiscreteCollisionDetection() override;
  void calculateSimulationIslands() override {}  // a piece sleeps by its own neighbours
  void solveConstraints(btContactSolverInfo& info) override;
  void integrateTransforms(btScalar seconds) override;
  void updateActivationState(btScalar /*seconds*/) override {}
  void synchronizeMotionStates() override {}
  void clearForces() override {}

 private:
  /// In √(the unit of length / g), and the inverse of that.
  [[nodiscard]] float pace() const { return std::sqrt(m_gravity.length()); }
  [[nodiscard]] bool is_drowsy(const PieceBody& body) const;
  void update_view(PieceBody& body, float seconds);
  void wake_and_sleep();
  void move(PieceBody& body, float seconds);

  BroadPhase& broad_phase_;
  NarrowPhase narrow_phase_;
  Solver solver_;
  std::vector<Inertia> inertias_;
};

}  // namespace vatbake::sim
