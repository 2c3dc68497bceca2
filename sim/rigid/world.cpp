#include "sim/rigid/world.h"

#include <btBulletDynamicsCommon.h>

#include <algorithm>
#include <vector>

#include "sim/core/assert.h"
#include "sim/core/parallel.h"
#include "sim/geometry/transform.h"
#include "sim/rigid/collision/broad_phase.h"
#include "sim/rigid/collision/narrow_phase.h"
#include "sim/rigid/collision/piece_body.h"
#include "sim/rigid/collision/tolerances.h"
#include "sim/rigid/swept_world.h"

namespace vatbake::sim {

/// A Bullet body, with what it is given on release and where it started.
struct WorldBody {
  std::unique_ptr<PieceBody> body;
  float mass = 0;
  btVector3 inertia;
  btVector3 rest_position;
  Quat rest_rotation;
};

namespace {

// An iterative solver cannot hold a boulder up on a crumb, or spin a needle about its length.
constexpr double least_mass = 0.01;    // of the median piece's
constexpr double least_moment = 0.02;  // of the piece's largest

constexpr double sleep_speed = 0.03;  // of √(g · the unit of length); slower is as good as still

constexpr double sleep_delay = 4;  // in √(the unit of length / g)

// Ideal solids rock on their edges almost for ever, where stone would grind to a stop.
constexpr float rocking_speed = 3;     // times the spin of sleep; slower turns are damped
constexpr double rocking_damping = 4;  // in each √(the unit of length / g)

Polytope with_clearance(const Polytope& hull, double clearance) {
  for (int attempt = 0; attempt < 4; ++attempt) {
    Polytope inner = shrunk(hull, std::ldexp(clearance, -2 * attempt));
    if (inner.faces.size() >= 4) return inner;
  }
  return hull;
}

btTransform to_transform(const Quat& turn, const btVector3& place) {
  const btVector3 xyz = to_bullet(turn.v);
  return btTransform(btQuaternion(xyz.x(), xyz.y(), xyz.z(), static_cast<float>(turn.r)), place);
}

WorldBody make_body(const Body& body, double density, const Vec3& origin, double unit,
                    double typical_mass) {
  const Quat axes = principal_axes(body.mass.inertia);
  const Mat4 to_body = compose(body.mass.center, axes, Vec3(unit)).inverse();
  std::vector<Hull> hulls;
  for (const Polytope& hull : body.hulls)
    hulls.push_back(make_hull(with_clearance(hull, tolerance::clearance * unit), to_body));

  const double mass = std::max(density * body.mass.volume / typical_mass, least_mass);
  const Mat3 moments = axes.toMatrix33() * body.mass.inertia * axes.toMatrix33().transposed();
  btVector3 inertia = to_bullet(Vec3(moments[0][0], moments[1][1], moments[2][2]) *
                                (mass / body.mass.volume / (unit * unit)));
  inertia.setMax(to_bullet(Vec3(least_moment * inertia[inertia.maxAxis()])));

  WorldBody piece{nullptr, static_cast<float>(mass), inertia,
                  to_bullet((body.mass.center - origin) / unit), axes};
  piece.body = std::make_unique<PieceBody>(std::make_unique<PieceShape>(std::move(hulls)),
                                           piece.mass, inertia);
  piece.body->setCenterOfMassTransform(to_transform(axes, piece.rest_position));
  return piece;
}

btDefaultCollisionConstructionInfo without_pools() {
  btDefaultCollisionConstructionInfo info;
  info.m_defaultMaxPersistentManifoldPoolSize = 1;
  info.m_defaultMaxCollisionAlgorithmPoolSize = 1;
  return info;
}

/// A few large pieces show every slip and cost little, so they get more.
int usual_iterations(size_t pieces, Quality quality) {
  const double usual = std::clamp(10 * std::sqrt(500.0 / static_cast<double>(pieces)), 10.0, 30.0);
  return static_cast<int>(usual * std::array{0.6, 1.0, 2.0}.at(static_cast<size_t>(quality)));
}

}  // namespace

struct World::State {
  PhysicsSettings physics;

  double unit = 1;  // m
  Vec3 origin{0};
  double typical_mass = 1;  // of the median piece, at its density
  float sleeping_speed = 0;
  float step_seconds = 0;
  float max_spin = 0;
  float rocking_kept = 1;         // in each step
  std::vector<WorldBody> bodies;  // by id
  std::unique_ptr<PieceBody> ground;

  btDefaultCollisionConfiguration configuration{without_pools()};
  NarrowPhase narrow_phase{&configuration};
  BroadPhase broad_phase;
  SweptWorld world{&narrow_phase, &broad_phase, nullptr, &configuration};

  [[nodiscard]] const WorldBody& at(BodyId id) const {
    VATBAKE_ASSERT(id.index < bodies.size());
    return bodies[id.index];
  }

  [[nodiscard]] WorldBody make(const Body& body, const Substance& substance) const {
    return make_body(body, substance.density, origin, unit, typical_mass);
  }

  BodyId add_held(WorldBody made, const Substance& substance) {
    PieceBody& body = *bodies.emplace_back(std::move(made)).body;
    body.id = BodyId(bodies.size() - 1);
    body.setFriction(
        static_cast<float>(substance.friction.value_or(physics.friction * substance.grip)));
    body.is_soft = substance.is_soft;
    body.setRestitution(static_cast<float>(substance.bounce.value_or(physics.bounce)));
    body.setDamping(static_cast<float>(physics.linear_damping),
                    static_cast<float>(physics.angular_damping));
    body.setSleepingThresholds(sleeping_speed, sleeping_speed / body.piece().radius);
    // Added while it has mass, so that Bullet lists it among the bodies that can move.
    world.bodies.push_back(&body);
    world.addRigidBody(&body);
    body.setMassProps(0, {0, 0, 0});
    body.updateInertiaTensor();
    return body.id;
  }

  void add_ground(const Ground& surface) {
    VATBAKE_ASSERT(!surface.mesh);
    const Ground scaled{(surface.origin - origin) / unit, surface.normal, surface.curvature * unit};
    ground =
        std::make_unique<PieceBody>(std::make_unique<GroundShape>(scaled), 0, btVector3(0, 0, 0));
    ground->id = ground_body;
    ground->setFriction(static_cast<float>(physics.ground_friction));
    world.addRigidBody(ground.get());
  }

  /// The manifold's fastest point that will close its gap in this step.
  [[nodiscard]] Impact impact_of(const btPersistentManifold& manifold) const {
    const auto& a = *static_cast<const PieceBody*>(manifold.getBody0());
    const auto& b = *static_cast<const PieceBody*>(manifold.getBody1());
    Impact impact{{a.id, b.id}};
    for (int i = 0; i < manifold.getNumContacts(); ++i) {
      const btManifoldPoint& point = manifold.getContactPoint(i);
      const btVector3& at = point.m_positionWorldOnB;
      const float closing =
          point.m_normalWorldOnB.dot(b.getVelocityInLocalPoint(at - b.getCenterOfMassPosition()) -
                                     a.getVelocityInLocalPoint(at - a.getCenterOfMassPosition()));
      if (closing * step_seconds > point.m_distance1 && closing * unit > impact.speed)
        impact = {impact.bodies, from_bullet(at) * unit + origin, closing * unit};
    }
    return impact;
  }
};

double typical_size(std::span<const Body> bodies) {
  std::vector<double> diameters;
  for (const Body& body : bodies) diameters.push_back(diameter_of(body));
  return median(diameters);
}

World::World(std::span<const Body> pieces, std::span<const Substance> substances,
             const std::optional<Ground>& ground, const PhysicsSettings& physics,
             double step_seconds)
    : state_(std::make_unique<State>()) {
  VATBAKE_ASSERT(!pieces.empty() && substances.size() == pieces.size() && step_seconds > 0);
  State& state = *state_;
  state.physics = physics;
  const double unit = state.unit = typical_size(pieces);
  state.origin = bounds_of(pieces).center();
  const double gravity = physics.gravity_scale * earth_gravity / unit;
  state.step_seconds = static_cast<float>(step_seconds);
  state.max_spin = static_cast<float>(physics.max_spin);
  state.rocking_kept =
      static_cast<float>(std::exp(-rocking_damping * std::sqrt(gravity) * step_seconds));
  state.world.seconds_to_sleep =
      static_cast<float>(sleep_delay / std::sqrt(std::max(gravity, 1e-12)));
  state.world.setGravity(to_bullet({0, -gravity, 0}));
  state.world.getSolverInfo().m_numIterations =
      physics.iterations.value_or(usual_iterations(pieces.size(), physics.quality));
  if (physics.quality == Quality::draft) {
    state.narrow_phase.unmoved = tolerance::unmoved_in_draft;
    state.world.caution = tolerance::caution_in_draft;
  }
  state.sleeping_speed = static_cast<float>(sleep_speed * std::sqrt(gravity));

  std::vector<double> masses;
  for (size_t i = 0; i < pieces.size(); ++i)
    masses.push_back(pieces[i].mass.volume * substances[i].density);
  state.typical_mass = median(masses);
  std::vector<WorldBody> made(pieces.size());
  parallel_for(pieces.size(), 16,
               [&](size_t i) { made[i] = state.make(pieces[i], substances[i]); });
  for (size_t i = 0; i < pieces.size(); ++i) state.add_held(std::move(made[i]), substances[i]);
  if (ground) state.add_ground(*ground);
}

World::~World() {
  // Left to itself, Bullet would search all pairs once for each body.
  btOverlappingPairCache& cache = *state_->broad_phase.getOverlappingPairCache();
  while (cache.getNumOverlappingPairs() > 0) {
    const btBroadphasePair& last =
        cache.getOverlappingPairArray()[cache.getNumOverlappingPairs() - 1];
    cache.removeOverlappingPair(last.m_pProxy0, last.m_pProxy1, &state_->narrow_phase);
  }
}

BodyId World::add(const Body& body, const Substance& substance) {
  return state_->add_held(state_->make(body, substance), substance);
}

void World::hide_below(double height) {
  state_->world.hidden_below = static_cast<float>((height - state_->origin.y) / state_->unit);
}

void World::release(BodyId body) {
  const WorldBody& freed = state_->at(body);
  freed.body->setMassProps(freed.mass, freed.inertia);
  freed.body->updateInertiaTensor();
  freed.body->activate();
  // Bullet adds a whole step of gravity before it moves a body. Starting half a step back makes
  // that the leapfrog method, and a free fall exact at any step size.
  freed.body->setLinearVelocity(freed.body->getGravity() * (-state_->step_seconds / 2));
}

void World::add_velocity(BodyId body, const Vec3& linear, const Vec3& angular) {
  PieceBody& own = *state_->at(body).body;
  if (!own.isActive() && linear != Vec3(0)) own.activate();
  own.setLinearVelocity(own.getLinearVelocity() + to_bullet(linear / state_->unit));
  own.setAngularVelocity(own.getAngularVelocity() + to_bullet(angular));
}

Vec3 World::velocity(BodyId body) const {
  return from_bullet(state_->at(body).body->getLinearVelocity()) * state_->unit;
}

Vec3 World::spin(BodyId body) const {
  return from_bullet(state_->at(body).body->getAngularVelocity());
}

void World::park(BodyId body) {
  PieceBody& own = *state_->at(body).body;
  own.setMassProps(0, {0, 0, 0});
  const btVector3 far(BT_LARGE_FLOAT, BT_LARGE_FLOAT, BT_LARGE_FLOAT);
  state_->broad_phase.setAabb(own.getBroadphaseHandle(), far * 2, far * -2,
                              nullptr);  // a box that meets none
}

void World::take_over(BodyId body, BodyId whole) {
  const WorldBody& part = state_->at(body);
  const WorldBody& from = state_->at(whole);
  release(body);
  part.body->setCenterOfMassTransform(
      from.body->getWorldTransform() *
      to_transform(from.rest_rotation, from.rest_position)
          .inverseTimes(to_transform(part.rest_rotation, part.rest_position)));
  part.body->setLinearVelocity(from.body->getVelocityInLocalPoint(
      part.body->getCenterOfMassPosition() - from.body->getCenterOfMassPosition()));
  part.body->setAngularVelocity(from.body->getAngularVelocity());
}

void World::drive(BodyId body, const Placement& from, const Placement& to) {
  const WorldBody& driven = state_->at(body);
  PieceBody& own = *driven.body;
  own.setCollisionFlags(btCollisionObject::CF_KINEMATIC_OBJECT);
  own.forceActivationState(DISABLE_DEACTIVATION);
  own.setWorldTransform(
      to_transform(Quat(from.rotation) * driven.rest_rotation,
                   driven.rest_position + to_bullet(Vec3(from.offset) / state_->unit)));
  own.setLinearVelocity(to_bullet(Vec3(to.offset - from.offset) / state_->unit) /
                        state_->step_seconds);
  own.setAngularVelocity(to_bullet(turn_vector(Quat(to.rotation) * ~Quat(from.rotation))) /
                         state_->step_seconds);
}

std::vector<Impact> World::step(std::optional<double> least_speed) {
  std::vector<Impact> impacts;
  state_->world.before_solving = [&](std::span<btPersistentManifold* const> manifolds) {
    for (size_t i = 0; least_speed && i < manifolds.size(); ++i) {
      if (const Impact impact = state_->impact_of(*manifolds[i]); impact.speed > *least_speed)
        impacts.push_back(impact);
    }
  };
  state_->world.stepSimulation(state_->step_seconds, 0);
  for (const WorldBody& piece : state_->bodies) {
    PieceBody& body = *piece.body;
    const float spin = body.getAngularVelocity().length();
    float kept = spin > state_->max_spin ? state_->max_spin / spin : 1;
    if (spin < rocking_speed * body.getAngularSleepingThreshold()) kept *= state_->rocking_kept;
    body.setAngularVelocity(body.getAngularVelocity() * kept);
  }
  return impacts;
}

Placement World::placement(BodyId body) const {
  const WorldBody& moved = state_->at(body);
  if (moved.body->isStaticObject()) return {};
  const btQuaternion now = moved.body->getOrientation();
  const Quat turn = Quat(now.w(), now.x(), now.y(), now.z()) * ~moved.rest_rotation;
  return {.offset = Vec3f(from_bullet(moved.body->getCenterOfMassPosition() - moved.rest_position) *
                          state_->unit),
          .rotation = turn.normalized()};
}

}  // namespace vatbake::sim
