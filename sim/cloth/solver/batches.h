// Triangles side by side, and the vector code that works on them.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "sim/geometry/math.h"

namespace vatbake::sim {

inline constexpr size_t cloth_lanes = 48;

[[nodiscard]] inline Vec3f first_three(const Vec4f& v) {
  return {v.x, v.y, v.z};
}

[[nodiscard]] inline Vec4f with_zero_w(const Vec3f& v) {
  return {v.x, v.y, v.z, 0};
}

using LaneValues = std::array<float, cloth_lanes>;
using LanePoints = std::array<uint32_t, cloth_lanes>;

/// No two lanes of a batch share a point, except the spare one on which unused lanes work.
struct alignas(64) TriangleBatch {
  std::array<LanePoints, 3> points;
  std::array<LaneValues, 2>
      along_u;  // how much of each side from the first corner is in one metre of u
  std::array<LaneValues, 2> along_v;
  std::array<LaneValues, 3> mobility;  // M: uu, vv and uv
  LaneValues inverse_area;
  std::array<std::array<LaneValues, 3>, 2> sides;  // from the first corner, as the tick starts
};

/// What every triangle shares in one substep. Strains are Green's.
struct Membrane {
  float stretch_compliance = 0;  // 1 / (stiffness · substep²)
  float shear_compliance = 0;
  float least_strain = 0;
  float most_strain = 0;
};

// A move is how far a point has gone since the tick started, and its w is the inverse mass.
// Every vector path gives the same bits.

void solve_triangles(std::span<const TriangleBatch> batches, const Membrane& membrane,
                     Vec4f* moves);

/// Adds to each velocity what the constraints did in the last substep, which is how far the move
/// is from the predicted one. Then moves the points on by one substep.
void advance_points(size_t count, float seconds, const Vec4f* accelerations, Vec4f* velocities,
                    Vec4f* predicted, Vec4f* moves);

/// How many triangles are strained by more than each of two bounds, in some direction.
[[nodiscard]] std::array<size_t, 2> count_strained(std::span<const TriangleBatch> batches,
                                                   std::array<float, 2> bounds, const Vec4f* moves);

}  // namespace vatbake::sim
