// Things that are not simulated, but that debris and bones must stay out of.
#pragma once

#include "sim/geometry/transform.h"
#include "sim/scene/mesh.h"
#include "sim/settings/setting.h"

namespace vatbake::sim {

enum class ShapeKind { sphere, capsule, plane, mesh };

/// As a job or a model gives it. Places are in metres, in the axes of its carrier.
struct Collider {
  std::string name;
  ShapeKind kind = ShapeKind::sphere;
  std::string bone;  // or any node, that carries it; with none, it stays in the model's space
  Vec3 position{0};
  std::optional<Vec3> end;  // of a capsule; by default the bone's tip
  Vec3 normal{0, 1, 0};
  double radius = 0.1;
  bool keeps_in = false;
  bool mirror = false;
  Mesh mesh;  // of that kind, which comes from a model
};

[[nodiscard]] Settings settings_of(Collider& collider);

/// A sphere, capsule or plane at one instant.
struct Shape {
  ShapeKind kind = ShapeKind::sphere;
  Transform frame;  // a sphere's centre, a capsule's first end, or a point of a plane
  Vec3 along{0};    // to a capsule's other end, or a plane's unit normal
  double radius = 0;
  bool keeps_in = false;
};

/// In its carrier's axes. A capsule with no end of its own ends at `tip`, and fails without one.
[[nodiscard]] Shape shape_of(const Collider& collider, const std::optional<Vec3>& tip);

/// A closed surface in its carrier's axes, for solvers that collide hulls. A plane becomes a slab
/// that goes `reach` metres each way.
[[nodiscard]] Mesh surface_of(const Collider& collider, double reach);

struct Clearance {
  double distance = 0;  // m; negative on the wrong side
  Vec3 normal;          // the way in which it grows
};

[[nodiscard]] inline Clearance clearance(const Shape& shape, const Vec3& point) {
  Vec3 from = point - shape.frame.move;
  if (shape.kind == ShapeKind::plane) return {from.dot(shape.along), shape.along};
  if (shape.along != Vec3(0))
    from -= shape.along * std::clamp(from.dot(shape.along) / shape.along.length2(), 0.0, 1.0);
  const double distance = std::sqrt(from.length2());
  const Vec3 out = distance > 0 ? from * (1 / distance) : slant;
  return shape.keeps_in ? Clearance{shape.radius - distance, -out}
                        : Clearance{distance - shape.radius, out};
}

}  // namespace vatbake::sim
