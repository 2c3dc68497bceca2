// The benchmark's flag as a Bullet soft body, with no bending and no self-collision, which would
// only slow it. cloth_bench.py compiles this. It writes each frame's vertices as floats.
//
// usage: bullet_cloth SIDE FRAMES STEPS_IN_FRAME ITERATIONS OUT
#include <BulletSoftBody/btSoftBodyHelpers.h>
#include <BulletSoftBody/btSoftBodyRigidBodyCollisionConfiguration.h>
#include <BulletSoftBody/btSoftRigidDynamicsWorld.h>
#include <btBulletDynamicsCommon.h>

#include <fstream>
#include <memory>
#include <string>

int main(int argc, char** argv) {
  if (argc != 6) return 2;
  const int side = std::stoi(argv[1]);
  const int frames = std::stoi(argv[2]);
  const int steps = std::stoi(argv[3]);

  btSoftBodyRigidBodyCollisionConfiguration configuration;
  btCollisionDispatcher dispatcher(&configuration);
  btDbvtBroadphase broadphase;
  btSequentialImpulseConstraintSolver solver;
  btSoftRigidDynamicsWorld world(&dispatcher, &broadphase, &solver, &configuration);
  world.getWorldInfo().m_gravity = {0, -9.81F, 0};

  const std::unique_ptr<btSoftBody> flag(btSoftBodyHelpers::CreatePatch(
      world.getWorldInfo(), {0, 1, 0}, {1.5F, 1, 0}, {0, 2, 0}, {1.5F, 2, 0}, side, side, 0, true));
  flag->setTotalMass(0.18F * 1.5F);  // cotton
  for (int row = 0; row < side; ++row) flag->setMass(row * side, 0);
  flag->m_cfg.piterations = std::stoi(argv[4]);
  flag->m_cfg.aeromodel = btSoftBody::eAeroModel::V_TwoSidedLiftDrag;
  flag->m_cfg.kDG = 1;
  flag->m_cfg.kLF = 1;
  flag->setWindVelocity({6.9F, 0, 1.2F});
  flag->randomizeConstraints();  // so that one link need not wait for the last
  world.addSoftBody(flag.get());

  std::ofstream out(argv[5], std::ios::binary);
  for (int frame = 0; frame < frames; ++frame) {
    for (int step = 0; step < steps; ++step) world.stepSimulation(1.0F / 30 / steps, 0);
    for (int i = 0; i < side * side; ++i)
      out.write(reinterpret_cast<const char*>(&flag->m_nodes[i].m_x), 3 * sizeof(btScalar));
  }
  world.removeSoftBody(flag.get());
}
