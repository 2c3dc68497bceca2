// The collision algorithm for two bodies whose boxes overlap. Most such pairs never touch, and most
// that touch are at rest, so it remembers enough to do next to nothing for both kinds.
#pragma once

#include <BulletCollision/BroadphaseCollision/btCollisionAlgorithm.h>
#include <BulletCollision/BroadphaseCollision/btDispatcher.h>
#include <BulletCollision/NarrowPhaseCollision/btPersistentManifold.h>

#include <memory>
#include <vector>

#include "sim/rigid/collision/contacts.h"
#include "sim/rigid/collision/piece_body.h"

namespace vatbake::sim {

class PairTest : public btCollisionAlgorithm {
 public:
  /// Only `b` may be the ground. Contacts are kept until the pair has moved `unmoved`.
  PairTest(const PieceBody& a, const PieceBody& b, float unmoved)
      : a_(a), b_(b), unmoved_(unmoved) {}

  /// Touches nothing that another pair does, so pairs can update on any thread.
  void update(float seconds);

  void processCollision(const btCollisionObjectWrapper* /*a*/,
                        const btCollisionObjectWrapper* /*b*/, const btDispatcherInfo& info,
                        btManifoldResult* /*result*/) override {
    update(info.m_timeStep);
  }
  btScalar calculateTimeOfImpact(btCollisionObject* /*a*/, btCollisionObject* /*b*/,
                                 const btDispatcherInfo& /*info*/,
                                 btManifoldResult* /*result*/) override {
    return 1;  // contacts are made before pieces touch, so no step needs cutting short
  }
  void getAllContactManifolds(btManifoldArray& manifolds) override;

 private:
  /// What is known of one hull of a against one of b.
  struct Link {
    std::pair<size_t, size_t> hulls;
    Separation separation;
    float allowance = 0;  // overlap left from the model itself; it may shrink but not grow
    std::unique_ptr<btPersistentManifold> manifold;  // only while there are contacts
  };

  struct Step {
    btTransform a_to_b;
    btVector3 closing;  // a's movement against b's in this step, in b's space
    float slack;        // how much more a gap can close by, in any direction
    float seconds;
  };

  void relink(const Step& step);
  void measure(Link& link, const Step& step, std::vector<Contact>& contacts) const;
  void set_contacts(Link& link, std::span<const Contact> contacts, const Step& step) const;
  void place_contacts(Link& link, const Step& step) const;
  [[nodiscard]] bool still_holds(const Step& step) const;

  const PieceBody& a_;
  const PieceBody& b_;
  float unmoved_;
  std::vector<Link> links_;  // in order of `hulls`
  btTransform measured_at_ = btTransform::getIdentity();
  float measured_range_ = -1;
  bool is_new_ = true;
};

}  // namespace vatbake::sim
