// The solids that cloth stays out of, and its contacts with them.
#pragma once

#include "sim/cloth/solver/solver.h"
#include "sim/fields/collider.h"
#include "sim/scene/model.h"

namespace vatbake::sim {

/// A convex solid, as it is at rest in the model's space.
struct Obstacle {
  std::string name;            // for messages
  std::optional<size_t> node;  // that carries it
  std::vector<Plane> planes;   // of a hull; with none, it is `shape`
  Box3 bounds;                 // of a hull
  Shape shape;
  bool pierces = false;  // at rest its limb goes through the cloth, as a hand through a wide skirt
};

/// For a hull, this is the distance to its farthest plane.
[[nodiscard]] Clearance clearance(const Obstacle& obstacle, const Vec3& point);

/// A collider of a job, and its twin if it is mirrored.
[[nodiscard]] std::vector<Obstacle> obstacles_of(const Collider& collider, const Model& model);

struct Intrusion {
  double depth = 0;  // m
  std::string obstacle;
};

class ContactFinder {
 public:
  /// The cloth keeps `margin` metres away, except near pins that are closer than that. The sheet
  /// must outlive it.
  ContactFinder(const ClothSheet& sheet, std::vector<Obstacle> obstacles, double margin);

  /// For a tick of `seconds` in which the nodes go from the motions `before` to those `after`.
  /// While the model `is_posing`, the obstacles that pierce the cloth are left out.
  [[nodiscard]] std::vector<ClothContact> contacts(std::span<const Vec3> places,
                                                   std::span<const Vec4f> velocities,
                                                   std::span<const Mat4> before,
                                                   std::span<const Mat4> after, double seconds,
                                                   bool is_posing) const;

  /// The deepest that any point is inside an obstacle, beyond what its pin holds it at.
  [[nodiscard]] Intrusion deepest(std::span<const Vec3> places,
                                  std::span<const Mat4> motions) const;

 private:
  const ClothSheet& sheet_;
  std::vector<Obstacle> obstacles_;
  std::vector<PinPath> paths_;
  double margin_;
  double spacing_;
};

}  // namespace vatbake::sim
