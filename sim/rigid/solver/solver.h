// Sequential impulses, eight manifolds at a time and on all threads. The bodies are divided into
// slabs, whose number does not depend on the threads. Contacts within each slab are solved first,
// then those across each border, and then the few that are left. So a thread waits twice in an
// iteration, and keeps to bodies that are in its own cache.
#pragma once

#include "sim/rigid/solver/zone.h"

namespace vatbake::sim {

/// Resists the parting of two points, as the last fibres of a broken beam do.
struct Strand {
  std::array<uint32_t, 2> carriers{};
  std::array<btVector3, 2> points;  // in world space
  float strength = 0;               // the most impulse in a step
  btVector3 impulse{0, 0, 0};       // on the first
};

class Solver {
 public:
  /// By body. They go in as they would be with no contacts.
  std::vector<Velocity> velocities;
  /// By body. Moving at these for one step takes the bodies out of each other.
  std::vector<Velocity> pushes;

  /// Leaves the manifolds and the strands with their impulses.
  void solve(const StepInput& input, std::span<const std::vector<Touch>> touches,
             std::span<Strand> strands, int iterations);

 private:
  void divide(const StepInput& input, std::span<const std::vector<Touch>> touches);
  template <class Work>
  void for_each_zone(Work work);
  bool run(SolverPass pass, std::vector<Velocity>& those, float least_change);

  size_t slabs_ = 1;
  std::vector<Zone> zones_;  // the slabs, the borders, the rest, and then all that touch a collider
  std::vector<uint32_t> half_slabs_;                         // by body
  std::array<std::vector<uint32_t>, touch_shares> weights_;  // by share, and then by body
  std::vector<uint64_t> colors_;
};

}  // namespace vatbake::sim
