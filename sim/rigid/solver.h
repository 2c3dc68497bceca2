// Bullet's solver, with friction that starts from the last step's. Bullet starts it from zero, and
// a few iterations cannot build it up again, so its piles creep for ever.
#pragma once

#include <BulletDynamics/ConstraintSolver/btSequentialImpulseConstraintSolver.h>

namespace vatbake::sim {

class Solver : public btSequentialImpulseConstraintSolver {
 protected:
  void convertContacts(btPersistentManifold** manifolds, int count,
                       const btContactSolverInfo& info) override;
};

}  // namespace vatbake::sim
