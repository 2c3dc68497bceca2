// Eight manifolds side by side, for the solver's vector code.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

namespace vatbake::sim {

inline constexpr size_t batch_width = 8;

using Wide = std::array<float, batch_width>;
using WideVector = std::array<Wide, 3>;

/// Each is padded to four floats, so that it can be read as one vector.
struct alignas(32) Velocity {
  std::array<float, 4> linear{};
  std::array<float, 4> angular{};
};

struct ContactBatch {
  struct Side {
    std::array<uint32_t, batch_width> carrier;
    Wide inverse_mass;
    std::array<Wide, 6> inverse_inertia;  // xx, yy, zz, yz, xz, xy
  };
  struct Point {
    std::array<WideVector, 2> arms;
    Wide speed;  // of parting, that it must at least have
    Wide mass;
    Wide impulse;
    Wide sliding_mass;
    WideVector friction;  // an impulse
    Wide push_speed;      // as `speed`, for the pass that only moves bodies
    Wide push;
  };
  uint32_t count;  // of points in the fullest lane; the others end in zeros
  bool overlaps;
  alignas(32) std::array<Side, 2> sides;
  WideVector normal;
  Wide grip;      // the coefficient of friction
  Wide strength;  // the most that its points' impulses add up to
  std::array<Point, 4> points;
};

enum class SolverPass {
  prepare,  // works out the masses, and applies the last step's impulses
  solve,
  push,  // on a second set of velocities, so that undoing an overlap gives no speed
};

/// Gives whether it changed the speed at any contact by more than `least_change`. No two lanes of a
/// batch may share a body that can move. Every vector path gives the same bits.
bool run_pass(SolverPass pass, std::span<ContactBatch> batches, Velocity* velocities,
              float least_change);

}  // namespace vatbake::sim
