#include "sim/rigid/solver.h"

namespace vatbake::sim {

void Solver::convertContacts(btPersistentManifold** manifolds, int count,
                             const btContactSolverInfo& info) {
  btSequentialImpulseConstraintSolver::convertContacts(manifolds, count, info);
  const auto start_from = [&](int index, float impulse) {
    btSolverConstraint& row = m_tmpSolverContactFrictionConstraintPool[index];
    btSolverBody& a = m_tmpSolverBodyPool[row.m_solverBodyIdA];
    btSolverBody& b = m_tmpSolverBodyPool[row.m_solverBodyIdB];
    row.m_appliedImpulse = impulse;
    a.internalApplyImpulse(row.m_contactNormal1 * a.internalGetInvMass(), row.m_angularComponentA,
                           impulse);
    b.internalApplyImpulse(row.m_contactNormal2 * b.internalGetInvMass(), row.m_angularComponentB,
                           impulse);
  };
  for (int i = 0; i < m_tmpSolverContactConstraintPool.size(); ++i) {
    const btSolverConstraint& contact = m_tmpSolverContactConstraintPool[i];
    if (contact.m_appliedImpulse == 0) continue;
    const auto& point = *static_cast<const btManifoldPoint*>(contact.m_originalContactPoint);
    start_from(contact.m_frictionIndex, point.m_appliedImpulseLateral1 * info.m_warmstartingFactor);
    start_from(contact.m_frictionIndex + 1,
               point.m_appliedImpulseLateral2 * info.m_warmstartingFactor);
  }
}

}  // namespace vatbake::sim
