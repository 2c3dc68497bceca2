// Each segment is a capsule in Bullet, whose sequential impulses solve the contacts and the joints.
// A joint holds two segments together at a point, and limits three angles. Each angle θ has a servo
// motor that drives it toward θ*, which is the goal pose's angle clamped to the joint's limits:
//
//   τ = Σ m g r                                    over the segment and all that hang from it
//   p = full_strength · strength
//   speed = motor_gain · |θ* − θ| · p / (p + f)    what the motor tries to reach
//   torque ≤ (p + f) τ
//
// m is a segment's mass, g is gravity, and r is the distance from the joint to that segment's
// centre in the first pose. So τ is about the torque that holds the limb out level. f is
// `joint_friction`: at a strength of 0 the motor wants a speed of 0, and acts as dry friction in
// the joint.
//
// Bullet's thresholds suit a person, so lengths and gravity are scaled to make the rig that size.
#include "sim/ragdoll/world.h"

#include <btBulletDynamicsCommon.h>

#include <map>

#include "sim/core/assert.h"
#include "sim/geometry/distance.h"

namespace vatbake::sim {
namespace {

constexpr double usual_size = 1.8;  // m; a person's height
constexpr int substeps = 3;
constexpr int iterations = 40;
constexpr float inertia_boost = 3;       // thin capsules spin up faster than joints can be solved
constexpr double motor_gain = 25;        // 1/s
constexpr double full_strength = 4;      // times the torque that holds a limb level
constexpr double joint_friction = 0.03;  // times that torque; it brings a limp ragdoll to rest

btVector3 to_bullet(const Vec3& v) {
  return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
}

btTransform to_bullet(const Transform& t) {
  const Imath::Quatf q(t.turn);
  return btTransform({q.v.x, q.v.y, q.v.z, q.r}, to_bullet(t.move));
}

Transform inverse_of(const Transform& t) {
  return relative(t, {});
}

}  // namespace

/// Two points that may be no further apart than `length`. Bullet has no such joint.
class Rope : public btTypedConstraint {
 public:
  Rope(btRigidBody& a, btRigidBody& b, const btVector3& on_a, const btVector3& on_b)
      : btTypedConstraint(POINT2POINT_CONSTRAINT_TYPE, a, b), on_a_(on_a), on_b_(on_b) {}

  [[nodiscard]] btVector3 span() const {
    return m_rbB.getWorldTransform()(on_b_) - m_rbA.getWorldTransform()(on_a_);
  }

  /// It never pulls in by itself. It only keeps the slack that the bodies give it.
  void shorten_to(float wanted) { length_ = std::max(wanted, std::min(length_, span().length())); }

  void getInfo1(btConstraintInfo1* info) override { *info = {1, 0}; }

  void getInfo2(btConstraintInfo2* info) override {
    const btVector3 way = span().safeNormalize();
    const btVector3 turn_a = (m_rbA.getWorldTransform().getBasis() * on_a_).cross(way);
    const btVector3 turn_b = way.cross(m_rbB.getWorldTransform().getBasis() * on_b_);
    for (int i = 0; i < 3; ++i) {
      info->m_J1linearAxis[i] = way[i];
      info->m_J2linearAxis[i] = -way[i];
      info->m_J1angularAxis[i] = turn_a[i];
      info->m_J2angularAxis[i] = turn_b[i];
    }
    const float excess = span().length() - length_;
    *info->m_constraintError = excess * info->fps * (excess > 0 ? info->erp : 1);
    *info->m_lowerLimit = 0;
  }

  void setParam(int /*name*/, btScalar /*value*/, int /*axis*/) override {}
  [[nodiscard]] btScalar getParam(int /*name*/, int /*axis*/) const override { return 0; }

 private:
  btVector3 on_a_;
  btVector3 on_b_;
  float length_ = SIMD_INFINITY;
};

struct RagdollWorld::Physics {
  std::span<const Segment> segments;
  double scale = 1;
  Vec3 origin{0};
  std::vector<Transform> capsules;      // each in its bone's axes, scaled
  std::vector<double> holding_torques;  // τ, by segment

  btTriangleMesh triangles;
  std::vector<std::unique_ptr<btCollisionShape>> shapes;
  std::vector<std::unique_ptr<btRigidBody>> bodies;
  // The hips have no joint, so segment i has joint i - 1.
  std::vector<std::unique_ptr<btGeneric6DofSpring2Constraint>> joints;
  std::map<size_t, Rope> ropes;  // by the segment that has the tether
  btDefaultCollisionConfiguration configuration;
  btCollisionDispatcher dispatcher{&configuration};
  btDbvtBroadphase broad_phase;
  btSequentialImpulseConstraintSolver solver;
  btDiscreteDynamicsWorld dynamics{&dispatcher, &broad_phase, &solver, &configuration};

  [[nodiscard]] Transform capsule_in(const Pose& pose, size_t segment) const {
    return within({(pose[segment].move - origin) * scale, pose[segment].turn}, capsules[segment]);
  }

  btRigidBody& add_body(std::unique_ptr<btCollisionShape> shape, double mass, const Transform& at,
                        double friction) {
    btVector3 inertia(0, 0, 0);
    if (mass > 0) shape->calculateLocalInertia(static_cast<float>(mass), inertia);
    btRigidBody& body = *bodies.emplace_back(std::make_unique<btRigidBody>(
        static_cast<float>(mass), nullptr, shapes.emplace_back(std::move(shape)).get(),
        inertia * inertia_boost));
    body.setCenterOfMassTransform(to_bullet(at));
    body.setFriction(static_cast<float>(std::sqrt(friction)));  // Bullet multiplies the two
    body.setActivationState(DISABLE_DEACTIVATION);
    dynamics.addRigidBody(&body);
    return body;
  }

  void add_joint(size_t index, const Pose& pose) {
    const Segment& segment = segments[index];
    const size_t parent = segment.parent.value();
    const Vec3 at = rotate(~pose[parent].turn, pose[index].move - pose[parent].move) * scale;
    auto& joint = *joints.emplace_back(std::make_unique<btGeneric6DofSpring2Constraint>(
        *bodies[parent], *bodies[index],
        to_bullet(relative(capsules[parent], {at, segment.parent_axes})),
        to_bullet(relative(capsules[index], {Vec3(0), segment.axes}))));
    joint.setAngularLowerLimit(to_bullet(segment.range.min));
    joint.setAngularUpperLimit(to_bullet(segment.range.max));
    for (int axis = 3; axis < 6; ++axis) {
      joint.enableMotor(axis, true);
      joint.setServo(axis, true);
    }
    dynamics.addConstraint(&joint, true);
  }

  void add_rope(size_t index, const KneeTether& tether) {
    const auto point = [&](size_t i, const Vec3& on_bone) {
      return to_bullet(relative(capsules[i], {on_bone * scale}).move);
    };
    dynamics.addConstraint(&ropes
                                .try_emplace(index, *bodies[index], *bodies[tether.other],
                                             point(index, tether.here),
                                             point(tether.other, tether.there))
                                .first->second);
  }

  /// Motors may part the knees as far as the pose that they follow does.
  void adjust_ropes(const Pose& goal, double strength) {
    for (auto& [index, rope] : ropes) {
      const auto& [other, here, there, length] = segments[index].tether.value();
      const Vec3 apart = goal[index].move + rotate(goal[index].turn, here) - goal[other].move -
                         rotate(goal[other].turn, there);
      rope.shorten_to(
          static_cast<float>(scale * std::max(length, strength > 0 ? apart.length() : 0)));
    }
  }

  /// Segments that start close together never collide, or they would push each other apart.
  void ignore_initial_overlaps(const Pose& pose) {
    const auto end_of = [&](size_t i, double share) {
      return pose[i].move + rotate(pose[i].turn, mix(segments[i].from, segments[i].to, share));
    };
    for (size_t a = 0; a < segments.size(); ++a) {
      for (size_t b = 0; b < a; ++b) {
        double gap = std::numeric_limits<double>::infinity();
        for (const double share : {0.0, 0.25, 0.5, 0.75, 1.0})
          gap = std::min(gap, (nearest_on_segment(end_of(b, 0), end_of(b, 1), end_of(a, share)) -
                               end_of(a, share))
                                  .length());
        if (gap > 1.1 * (segments[a].radius + segments[b].radius)) continue;
        bodies[a]->setIgnoreCollisionCheck(bodies[b].get(), true);
        bodies[b]->setIgnoreCollisionCheck(bodies[a].get(), true);
      }
    }
  }

  void add_ground(const Ground& ground, double friction) {
    const Vec3 point = (ground.origin - origin) * scale;
    add_body(std::make_unique<btStaticPlaneShape>(to_bullet(ground.normal),
                                                  static_cast<float>(ground.normal.dot(point))),
             0, {}, friction);
    if (!ground.mesh || ground.mesh->triangles().empty()) return;
    for (const auto& [a, b, c] : ground.mesh->triangles())
      triangles.addTriangle(to_bullet((a - origin) * scale), to_bullet((b - origin) * scale),
                            to_bullet((c - origin) * scale));
    add_body(std::make_unique<btBvhTriangleMeshShape>(&triangles, true), 0, {}, friction);
  }
};

RagdollWorld::RagdollWorld(std::span<const Segment> segments, const Pose& pose, const Pose& next,
                           double seconds, const Ground& ground, double friction, double rig_size)
    : physics_(std::make_unique<Physics>()) {
  VATBAKE_ASSERT(!segments.empty() && pose.size() == segments.size() && next.size() == pose.size());
  Physics& physics = *physics_;
  physics.segments = segments;
  physics.scale = usual_size / rig_size;
  physics.origin = pose[0].move;
  physics.dynamics.setGravity(to_bullet(Vec3(0, -earth_gravity * physics.scale, 0)));
  physics.dynamics.getSolverInfo().m_numIterations = iterations;
  // Undoing an overlap then gives the bodies no speed.
  physics.dynamics.getSolverInfo().m_splitImpulsePenetrationThreshold = 0;
  physics.holding_torques.resize(segments.size());
  for (size_t i = 0; i < segments.size(); ++i) {
    const Segment& segment = segments[i];
    const double mass = segment.mass * std::pow(physics.scale, 3);
    physics.capsules.push_back({(segment.from + segment.to) * (physics.scale / 2),
                                turn_onto({0, 1, 0}, segment.to - segment.from)});
    const Transform at = physics.capsule_in(pose, i);
    const Transform later = physics.capsule_in(next, i);
    btRigidBody& body = physics.add_body(
        std::make_unique<btCapsuleShape>(
            static_cast<float>(segment.radius * physics.scale),
            static_cast<float>((segment.to - segment.from).length() * physics.scale)),
        mass, at, friction);
    body.setLinearVelocity(to_bullet((later.move - at.move) / seconds));
    body.setAngularVelocity(to_bullet(turn_vector(later.turn * ~at.turn) / seconds));
    body.setDamping(0, 0.4F);
    if (segment.parent) physics.add_joint(i, pose);
    for (std::optional<size_t> above = i; above; above = segments[*above].parent)
      physics.holding_torques[*above] +=
          mass * earth_gravity * physics.scale *
          (at.move - (pose[*above].move - physics.origin) * physics.scale).length();
  }
  for (size_t i = 0; i < segments.size(); ++i) {
    if (const std::optional<KneeTether>& tether = segments[i].tether) physics.add_rope(i, *tether);
  }
  physics.ignore_initial_overlaps(pose);
  physics.add_ground(ground, friction);
}

RagdollWorld::~RagdollWorld() = default;

void RagdollWorld::add_velocity(size_t segment, const Vec3& velocity) {
  btRigidBody& body = *physics_->bodies[segment];
  body.setLinearVelocity(body.getLinearVelocity() + to_bullet(velocity * physics_->scale));
}

void RagdollWorld::step(double seconds, const Pose& goal, double strength) {
  VATBAKE_ASSERT(goal.size() == physics_->segments.size());
  Physics& physics = *physics_;
  for (size_t i = 1; i < physics.segments.size(); ++i) {
    const Segment& segment = physics.segments[i];
    btGeneric6DofSpring2Constraint& joint = *physics.joints[i - 1];
    const Vec3 angles = joint_angles(segment, goal[segment.parent.value()].turn, goal[i].turn);
    const double pull = full_strength * strength;
    joint.calculateTransforms();
    for (int axis = 0; axis < 3; ++axis) {
      const double wanted =
          std::clamp(angles[axis], segment.range.min[axis], segment.range.max[axis]);
      joint.setServoTarget(3 + axis, static_cast<float>(wanted));
      joint.setTargetVelocity(
          3 + axis, static_cast<float>(motor_gain * std::abs(wanted - joint.getAngle(axis)) * pull /
                                       (pull + joint_friction)));
      joint.setMaxMotorForce(
          3 + axis, static_cast<float>((pull + joint_friction) * physics.holding_torques[i]));
    }
  }
  physics.adjust_ropes(goal, strength);
  for (int i = 0; i < substeps; ++i)
    physics.dynamics.stepSimulation(static_cast<float>(seconds / substeps), 0);
}

Pose RagdollWorld::pose() const {
  Pose pose;
  for (size_t i = 0; i < physics_->segments.size(); ++i) {
    const btTransform& at = physics_->bodies[i]->getWorldTransform();
    const btQuaternion q = at.getRotation();
    const Transform capsule{{at.getOrigin().x(), at.getOrigin().y(), at.getOrigin().z()},
                            Quat(q.w(), q.x(), q.y(), q.z()).normalized()};
    const Transform bone = within(capsule, inverse_of(physics_->capsules[i]));
    pose.push_back({bone.move / physics_->scale + physics_->origin, bone.turn});
  }
  return pose;
}

}  // namespace vatbake::sim
