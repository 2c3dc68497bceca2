// Eight manifolds side by side, for the solver's vector code.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace vatbake::sim {

inline constexpr size_t batch_width = 8;

using Wide = std::array<float, batch_width>;
using WideVector = std::array<Wide, 3>;

/// A body's linear and then angular velocity. Slot 0 stands for all that never moves.
using Velocity = std::array<float, 6>;

struct ContactBatch {
  struct Side {
    std::array<uint32_t, batch_width> slot;
    Wide inverse_mass;
    std::array<Wide, 6> inverse_inertia;  // xx, yy, zz, yz, xz, xy
  };
  struct Point {
    std::array<WideVector, 2> arms;
    WideVector normal;
    WideVector tangent;
    std::array<Wide, 3> masses;    // along the normal, the tangent and their cross product
    std::array<Wide, 3> impulses;  // along the same three
    Wide speed;                    // of parting, that it must at least have
    Wide push_speed;               // the same, for the pass that only moves bodies
    Wide push;
  };
  alignas(32) std::array<Side, 2> sides;
  Wide friction;
  std::array<Point, 4> points;
  uint32_t count;  // of points in the first lane, which has the most; the others end in zeros
  bool overlaps;
};

enum class Pass {
  prepare,  // works out the masses, and applies the last step's impulses
  solve,
  push,  // on a second set of velocities, so that undoing an overlap gives no speed
};

/// No two lanes may share a body that can move. Every vector path gives the same bits.
void run_pass(Pass pass, ContactBatch& batch, Velocity* velocities);

}  // namespace vatbake::sim
