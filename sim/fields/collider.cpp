#include "sim/fields/collider.h"

#include "sim/core/assert.h"
#include "sim/settings/codecs.h"

namespace vatbake::sim {
namespace {

/// Rings of points from pole to pole, with the upper half moved to the capsule's other end.
Mesh capsule_surface(const Shape& shape) {
  constexpr uint32_t sides = 16;
  constexpr uint32_t half_rings = 5;
  const Quat upright = shape.along == Vec3(0) ? Quat() : turn_onto({0, 1, 0}, shape.along);
  Mesh mesh;
  for (uint32_t ring = 0; ring < 2 * half_rings; ++ring) {
    const bool is_upper = ring >= half_rings;
    const double latitude = pi / 2 * ((is_upper ? ring - 1.0 : ring) / (half_rings - 1) - 1);
    for (uint32_t side = 0; side < sides; ++side) {
      const Quat turn = upright * axis_angle({0, 1, 0}, 2 * pi * side / sides);
      const Vec3 out = rotate(turn, {std::cos(latitude), std::sin(latitude), 0});
      mesh.positions.push_back(shape.frame.move + (is_upper ? shape.along : Vec3(0)) +
                               out * shape.radius);
      mesh.normals.emplace_back(out);
      if (ring == 0) continue;
      const uint32_t here = ring * sides + side;
      const uint32_t next = ring * sides + (side + 1) % sides;
      mesh.triangles.push_back({{here - sides, next - sides, next}});
      mesh.triangles.push_back({{here - sides, next, here}});
    }
  }
  return mesh;
}

}  // namespace

Settings settings_of(Collider& collider) {
  using namespace codec;
  return {
      {"name", collider.name, text(), "What to call this collider, so that others can pick it."},
      {"shape", collider.kind, choice<ShapeKind>({"sphere", "capsule", "plane"}),
       "The collider's shape."},
      {"bone", collider.bone, text(),
       "The bone or node that carries the collider, and in whose axes it is placed. With none, it "
       "stands still in the model's space."},
      {"position", collider.position, vec3(-far, far, metres),
       "A sphere's centre, a capsule's first end, or any point on a plane."},
      {"end", collider.end, or_auto(vec3(-far, far, metres)),
       "A capsule's other end. On a bone of a skeleton, it is the bone's tip by default."},
      {"normal", collider.normal, direction(), "Points to the side of a plane where things stay."},
      {"radius", collider.radius, number(0, far, metres), "The radius of a sphere or a capsule."},
      {"inside", collider.keeps_in, boolean(), "Keeps bones inside the shape, and not outside it."},
      {"mirror", collider.mirror, boolean(),
       "Adds the same collider on the other side of the body."},
  };
}

Shape shape_of(const Collider& collider, const std::optional<Vec3>& tip) {
  VATBAKE_ASSERT(collider.kind != ShapeKind::mesh);
  Shape shape{collider.kind, {collider.position}, Vec3(0), collider.radius, collider.keeps_in};
  if (collider.kind == ShapeKind::plane) shape.along = collider.normal.normalized();
  if (collider.kind == ShapeKind::capsule) {
    if (!collider.end && !tip)
      throw Error(Fault::usage, "a capsule needs an end, or a bone of a skeleton to lie along.");
    shape.along = (collider.end ? *collider.end : *tip) - collider.position;
  }
  return shape;
}

Mesh surface_of(const Collider& collider, double reach) {
  if (collider.kind == ShapeKind::mesh) return collider.mesh;
  const Shape shape = shape_of(collider, std::nullopt);
  if (shape.kind != ShapeKind::plane) return capsule_surface(shape);
  return transformed(mesh_of(box_polytope({Vec3(-reach), {reach, 0, reach}})),
                     compose(shape.frame.move, turn_onto({0, 1, 0}, shape.along)));
}

}  // namespace vatbake::sim
