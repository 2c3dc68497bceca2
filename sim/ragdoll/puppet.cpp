#include "sim/ragdoll/puppet.h"

#include <btBulletDynamicsCommon.h>

#include "sim/geometry/distance.h"

namespace vatbake::sim {
namespace {

constexpr double usual_size =
    1.8;  // Bullet's thresholds suit a person, so the world is scaled to one
constexpr int substeps = 3;
constexpr int iterations = 40;
constexpr float inertia_boost = 3;       // thin capsules spin up faster than joints can be solved
constexpr double motor_gain = 25;        // 1/s
constexpr double full_strength = 4;      // times the torque that holds a limb level
constexpr double joint_friction = 0.03;  // likewise, so that it comes to rest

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

struct Puppet::World {
  std::span<const Segment> segments;
  double scale = 1;
  Vec3 origin{0};
  std::vector<Transform> capsules;  // each in its bone's axes, scaled
  std::vector<double> holding;      // the torque that holds each segment and all beyond it level

  btTriangleMesh triangles;
  std::vector<std::unique_ptr<btCollisionShape>> shapes;
  std::vector<std::unique_ptr<btRigidBody>> bodies;
  std::vector<std::unique_ptr<btGeneric6DofSpring2Constraint>>
      joints;  // from the second segment on
  btDefaultCollisionConfiguration configuration;
  btCollisionDispatcher dispatcher{&configuration};
  btDbvtBroadphase broad_phase;
  btSequentialImpulseConstraintSolver solver;
  btDiscreteDynamicsWorld physics{&dispatcher, &broad_phase, &solver, &configuration};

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
    body.setFriction(static_cast<float>(std::sqrt(friction)));  // Bullet multiplies a pair's
    body.setActivationState(DISABLE_DEACTIVATION);
    physics.addRigidBody(&body);
    return body;
  }

  void add_joint(size_t index, const Pose& pose) {
    const Segment& segment = segments[index];
    const size_t parent = segment.parent.value();
    const Vec3 at = rotate(~pose[parent].turn, pose[index].move - pose[parent].move) * scale;
    auto& joint = *joints.emplace_back(std::make_unique<btGeneric6DofSpring2Constraint>(
        *bodies[parent], *bodies[index], to_bullet(relative(capsules[parent], {at, segment.seat})),
        to_bullet(relative(capsules[index], {Vec3(0), segment.axes}))));
    joint.setAngularLowerLimit(to_bullet(segment.range.min));
    joint.setAngularUpperLimit(to_bullet(segment.range.max));
    for (int axis = 3; axis < 6; ++axis) {
      joint.enableMotor(axis, true);
      joint.setServo(axis, true);
    }
    physics.addConstraint(&joint, true);
  }

  /// Segments that start close together would push each other apart.
  void excuse_overlaps(const Pose& pose) {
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

Puppet::Puppet(std::span<const Segment> segments, const Pose& pose, const Pose& next,
               double seconds, const Ground& ground, double friction, double rig_size)
    : world_(std::make_unique<World>()) {
  World& world = *world_;
  world.segments = segments;
  world.scale = usual_size / rig_size;
  world.origin = pose[0].move;
  world.physics.setGravity(to_bullet(Vec3(0, -earth_gravity * world.scale, 0)));
  world.physics.getSolverInfo().m_numIterations = iterations;
  world.physics.getSolverInfo().m_splitImpulsePenetrationThreshold =
      0;  // so that an overlap gives no speed
  world.holding.resize(segments.size());
  for (size_t i = 0; i < segments.size(); ++i) {
    const Segment& segment = segments[i];
    const double mass = segment.mass * std::pow(world.scale, 3);
    world.capsules.push_back({(segment.from + segment.to) * (world.scale / 2),
                              turn_onto({0, 1, 0}, segment.to - segment.from)});
    const Transform at = world.capsule_in(pose, i);
    const Transform later = world.capsule_in(next, i);
    btRigidBody& body =
        world.add_body(std::make_unique<btCapsuleShape>(
                           static_cast<float>(segment.radius * world.scale),
                           static_cast<float>((segment.to - segment.from).length() * world.scale)),
                       mass, at, friction);
    body.setLinearVelocity(to_bullet((later.move - at.move) / seconds));
    body.setAngularVelocity(to_bullet(turn_vector(later.turn * ~at.turn) / seconds));
    body.setDamping(0, 0.4F);
    if (segment.parent) world.add_joint(i, pose);
    for (std::optional<size_t> above = i; above; above = segments[*above].parent)
      world.holding[*above] +=
          mass * earth_gravity * world.scale *
          (at.move - (pose[*above].move - world.origin) * world.scale).length();
  }
  world.excuse_overlaps(pose);
  world.add_ground(ground, friction);
}

Puppet::~Puppet() = default;

void Puppet::add_velocity(size_t segment, const Vec3& velocity) {
  btRigidBody& body = *world_->bodies[segment];
  body.setLinearVelocity(body.getLinearVelocity() + to_bullet(velocity * world_->scale));
}

void Puppet::step(double seconds, const Pose& goal, double strength) {
  World& world = *world_;
  for (size_t i = 1; i < world.segments.size(); ++i) {
    const Segment& segment = world.segments[i];
    btGeneric6DofSpring2Constraint& joint = *world.joints[i - 1];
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
      joint.setMaxMotorForce(3 + axis,
                             static_cast<float>((pull + joint_friction) * world.holding[i]));
    }
  }
  for (int i = 0; i < substeps; ++i)
    world.physics.stepSimulation(static_cast<float>(seconds / substeps), 0);
}

Pose Puppet::pose() const {
  Pose pose;
  for (size_t i = 0; i < world_->segments.size(); ++i) {
    const btTransform& at = world_->bodies[i]->getWorldTransform();
    const btQuaternion q = at.getRotation();
    const Transform capsule{{at.getOrigin().x(), at.getOrigin().y(), at.getOrigin().z()},
                            Quat(q.w(), q.x(), q.y(), q.z()).normalized()};
    const Transform bone = within(capsule, inverse_of(world_->capsules[i]));
    pose.push_back({bone.move / world_->scale + world_->origin, bone.turn});
  }
  return pose;
}

}  // namespace vatbake::sim
