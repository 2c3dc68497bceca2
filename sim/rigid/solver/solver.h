// Sequential impulses on Bullet's manifolds, eight at a time and on all threads. Manifolds are
// coloured so that none of one colour share a moving body, and so no order within it can matter.
#pragma once

#include <BulletCollision/NarrowPhaseCollision/btPersistentManifold.h>

#include "sim/rigid/collision/piece_body.h"
#include "sim/rigid/solver/contact_batch.h"

namespace vatbake::sim {

class Solver {
 public:
  /// `bodies` are in order of id, and lack the ground. Leaves them with their new velocities,
  /// moved out of each other, and the manifolds with their impulses.
  void solve(std::span<PieceBody* const> bodies, std::span<btPersistentManifold* const> manifolds,
             float seconds, int iterations);

 private:
  using Lanes = std::array<btPersistentManifold*, batch_width>;

  void sort_into_colors(size_t slots, std::span<btPersistentManifold* const> manifolds);
  void fill_batches();
  void run(Pass pass, std::vector<Velocity>& velocities);
  void iterate(Pass pass, std::vector<Velocity>& velocities, int most, float least_change);

  std::vector<Velocity> velocities_;
  std::vector<Velocity> pushes_;
  std::vector<Velocity> before_;                          // as they were one iteration ago
  std::vector<std::vector<btPersistentManifold*>> bins_;  // by colour, and then by number of points
  std::vector<Lanes> lanes_;
  std::vector<ContactBatch> batches_;
  std::vector<size_t> color_ends_;  // in the batches
};

}  // namespace vatbake::sim
