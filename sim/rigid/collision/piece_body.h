// A Bullet body, with what the tuned collision needs to know of it.
#pragma once

#include <BulletDynamics/Dynamics/btRigidBody.h>

#include <memory>

#include "sim/rigid/collision/body_id.h"
#include "sim/rigid/collision/shapes.h"

namespace vatbake::sim {

/// Every object in the world is one of these, the ground too.
struct PieceBody : btRigidBody {
  PieceBody(std::unique_ptr<btCollisionShape> own_shape, float mass, const btVector3& inertia)
      : btRigidBody(mass, nullptr, own_shape.get(), inertia), shape(std::move(own_shape)) {}

  [[nodiscard]] static const PieceBody& of(const btBroadphaseProxy& proxy) {
    return *static_cast<const PieceBody*>(static_cast<btCollisionObject*>(proxy.m_clientObject));
  }

  [[nodiscard]] bool is_ground() const {
    return shape->getShapeType() == CUSTOM_CONCAVE_SHAPE_TYPE;
  }
  [[nodiscard]] bool is_moving() const { return isActive() && !isStaticObject(); }
  [[nodiscard]] bool is_free() const { return isActive() && !isStaticOrKinematicObject(); }
  [[nodiscard]] const PieceShape& piece() const { return static_cast<const PieceShape&>(*shape); }
  [[nodiscard]] const Ground& ground() const {
    return static_cast<const GroundShape&>(*shape).ground;
  }

  /// Its place among the solver's velocities. The ground's is 0, which stands for all that is
  /// still.
  [[nodiscard]] uint32_t slot() const { return id == ground_body ? 0 : id.index + 1; }

  /// About the furthest that a corner is from where it would be in that transform.
  [[nodiscard]] float reach_from(const btTransform& other) const {
    float turned = 0;
    for (int row = 0; row < 3; ++row)
      turned += getWorldTransform().getBasis()[row].distance2(other.getBasis()[row]);
    return getWorldTransform().getOrigin().distance(other.getOrigin()) +
           std::sqrt(turned / 2) * piece().radius;
  }

  std::unique_ptr<btCollisionShape> shape;
  btTransform stayed_at = btTransform::getIdentity();
  float stayed_for = 0;  // s
  // A draft scales `travel` and `swing` down, to make fewer contacts ahead of time.
  float travel = 0;  // how far its centre will go in this step, if nothing stops it
  float swing = 0;   // how much further spin can carry a corner
  BodyId id;
  bool is_soft = false;    // it meets only the ground
  bool is_hidden = false;  // below the ground, where it need not meet others that are
};

}  // namespace vatbake::sim
