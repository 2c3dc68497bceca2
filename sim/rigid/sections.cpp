#include "sim/rigid/sections.h"

#include <Imath/ImathMatrixAlgo.h>

#include "sim/core/assert.h"
#include "sim/geometry/transform.h"

namespace vatbake::sim {
namespace {

/// About its own centre, in world space.
Mat3 inertia_of(const PieceBody& piece) {
  Mat3 sum(0.0);
  for (int i = 0; i < 3; ++i) {
    const Vec3 axis = from_bullet(piece.getWorldTransform().getBasis().getColumn(i));
    sum += Imath::outerProduct(axis, axis) * piece.inertia[i];
  }
  return sum;
}

}  // namespace

btTransform transform_of(const PieceBody& body) {
  return body.section == nullptr ? body.getWorldTransform()
                                 : body.section->getWorldTransform() * body.in_section;
}

btVector3 velocity_of(const PieceBody& body) {
  return body.carrier().getVelocityInLocalPoint(transform_of(body).getOrigin() -
                                                body.carrier().getCenterOfMassPosition());
}

void leave_section(PieceBody& piece) {
  if (piece.section == nullptr) return;
  piece.setLinearVelocity(velocity_of(piece));
  piece.setAngularVelocity(piece.section->getAngularVelocity());
  piece.setCenterOfMassTransform(transform_of(piece));
  piece.section = nullptr;
}

void form_section(PieceBody& section, std::span<PieceBody* const> pieces) {
  double mass = 0;
  Vec3 center(0);
  Vec3 velocity(0);
  for (const PieceBody* piece : pieces) {
    VATBAKE_ASSERT(piece->section == nullptr);
    mass += piece->mass;
    center = mix(center, from_bullet(piece->getCenterOfMassPosition()), piece->mass / mass);
    velocity = mix(velocity, from_bullet(piece->getLinearVelocity()), piece->mass / mass);
  }
  Mat3 inertia(0.0);
  Vec3 momentum(0);  // angular
  section.radius = 0;
  for (const PieceBody* piece : pieces) {
    const Vec3 arm = from_bullet(piece->getCenterOfMassPosition()) - center;
    const Mat3 own = inertia_of(*piece);
    inertia += own + (Mat3() * arm.length2() - Imath::outerProduct(arm, arm)) * piece->mass;
    momentum += from_bullet(piece->getAngularVelocity()) * own +
                arm.cross(from_bullet(piece->getLinearVelocity()) - velocity) * piece->mass;
    section.radius = std::max(section.radius, static_cast<float>(arm.length()) + piece->radius);
  }
  const Quat axes = principal_axes(inertia);
  const Mat3 moments = axes.toMatrix33() * inertia * axes.toMatrix33().transposed();
  section.mass = static_cast<float>(mass);
  section.setMassProps(section.mass, to_bullet({moments[0][0], moments[1][1], moments[2][2]}));
  section.setCenterOfMassTransform(btTransform(to_bullet(axes), to_bullet(center)));
  section.setLinearVelocity(to_bullet(velocity));
  section.setAngularVelocity(section.getInvInertiaTensorWorld() * to_bullet(momentum));
  section.activate();
  section.members.assign(pieces.begin(), pieces.end());
  for (PieceBody* piece : pieces) {
    piece->setMassProps(0, {0, 0, 0});
    piece->section = &section;
    piece->in_section = section.getWorldTransform().inverseTimes(piece->getWorldTransform());
  }
}

}  // namespace vatbake::sim
