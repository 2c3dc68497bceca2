// A piece as the physics sees it.
#pragma once

#include <span>
#include <vector>

#include "sim/geometry/polytope.h"
#include "sim/scene/mesh.h"

namespace vatbake {

/// Of a solid of density 1.
struct MassProperties {
  double volume = 0;  // m³; negative if the surface is inside out
  Vec3 center{0};
  Mat3 inertia{0.0};  // m⁵, about the centre
};

/// At rest, in world space.
struct Body {
  MassProperties mass;
  std::vector<Polytope> hulls;  // together they stand in for the piece's shape
};

/// Exact for a closed surface, wherever `apex` is. One nearby loses the least precision.
[[nodiscard]] MassProperties mass_properties(const Mesh& mesh, const Vec3& apex);
[[nodiscard]] MassProperties mass_properties(std::span<const Polytope> solids);

/// Of the two as one solid.
[[nodiscard]] MassProperties combined(const MassProperties& a, const MassProperties& b);

[[nodiscard]] Box3 bounds_of(const Body& body);
[[nodiscard]] Box3 bounds_of(std::span<const Body> bodies);

/// Twice the distance from the centre of mass to the farthest point.
[[nodiscard]] double diameter_of(const Body& body);

}  // namespace vatbake
