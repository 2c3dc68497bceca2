// A Bullet body, with what our parts of the step need to know of it.
#pragma once

#include <BulletDynamics/Dynamics/btRigidBody.h>

#include <memory>

#include "sim/rigid/collision/shapes.h"
#include "sim/scene/body.h"

namespace vatbake::sim {

/// What a body is made from, in the world's units. By default it has no shape.
struct BodyPlan {
  std::unique_ptr<btCollisionShape> shape = std::make_unique<btEmptyShape>();
  float mass = 1;
  btVector3 inertia{1, 1, 1};
  float radius = 0;
  btTransform rest = btTransform::getIdentity();
};

/// The world has its middle at `origin`, and its units are `unit` metres and `typical_mass`.
[[nodiscard]] BodyPlan plan_of(const Body& body, double density, const Vec3& origin, double unit,
                               double typical_mass);

/// Every object in the world is one of these: a piece, a collider, a section or the ground.
struct PieceBody : btRigidBody {
  explicit PieceBody(BodyPlan plan)
      : btRigidBody(plan.mass, nullptr, plan.shape.get(), plan.inertia),
        shape(std::move(plan.shape)),
        mass(plan.mass),
        inertia(plan.inertia),
        radius(plan.radius),
        rest(plan.rest) {
    setCenterOfMassTransform(rest);
  }

  [[nodiscard]] bool is_free() const { return !isStaticOrKinematicObject(); }
  [[nodiscard]] uint32_t index() const {
    return static_cast<uint32_t>(getBroadphaseHandle()->m_uniqueId);
  }
  [[nodiscard]] const PieceBody& carrier() const { return section == nullptr ? *this : *section; }
  [[nodiscard]] PieceBody& carrier() { return section == nullptr ? *this : *section; }

  /// About the furthest that a corner is from where it would be in that transform.
  [[nodiscard]] float reach_from(const btTransform& other) const {
    float turned = 0;
    for (int row = 0; row < 3; ++row)
      turned += getWorldTransform().getBasis()[row].distance2(other.getBasis()[row]);
    return getWorldTransform().getOrigin().distance(other.getOrigin()) +
           std::sqrt(turned / 2) * radius;
  }

  std::unique_ptr<btCollisionShape> shape;
  // To Bullet, one that is held or in a section has no mass. These are what it has when it is
  // loose.
  float mass;
  btVector3 inertia;
  float radius;
  btTransform rest;

  PieceBody* section = nullptr;  // a body with no shape, which it moves with
  btTransform in_section = btTransform::getIdentity();
  std::vector<PieceBody*> members;  // if it is a section

  btTransform stayed_at = btTransform::getIdentity();
  float stayed_for = 0;  // s
  float loose_for = 0;   // s, until its play ends
  bool is_disturbed = false;
  bool is_parked = false;
};

}  // namespace vatbake::sim
