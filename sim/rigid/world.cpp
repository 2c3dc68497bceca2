#include "sim/rigid/world.h"

#include <BulletCollision/CollisionDispatch/btSimulationIslandManager.h>
#include <btBulletDynamicsCommon.h>

#include <algorithm>
#include <vector>

#include "sim/rigid/broad_phase.h"
#include "sim/rigid/narrow_phase.h"
#include "sim/rigid/piece_body.h"
#include "sim/rigid/solver.h"
#include "sim/rigid/tolerances.h"
#include "sim/scene/parallel.h"
#include "sim/scene/transform.h"

namespace vatbake::sim {
namespace {

// An iterative solver cannot hold a boulder up on a crumb, or spin a needle about its length.
constexpr double least_mass = 0.01;    // of the median piece's
constexpr double least_moment = 0.02;  // of the piece's largest

constexpr double sleep_speed = 0.03;  // of √(g · the unit of length); slower is as good as still

// A piece sleeps when it has stayed in one place. Its speed would not do, as a piece that teeters
// between two sets of contacts keeps some for ever.
constexpr float sleep_drift = 0.05F;  // units
constexpr double sleep_delay = 4;     // in √(the unit of length / g)

// Ideal solids rock on their edges almost for ever, where stone would grind to a stop.
constexpr float rocking_speed = 3;     // times the spin of sleep; slower turns are damped
constexpr double rocking_damping = 4;  // in each √(the unit of length / g)

/// A piece, with what it is given on release and where it started.
struct Piece {
  std::unique_ptr<PieceBody> body;
  float mass = 0;
  btVector3 inertia;
  btVector3 rest_position;
  Quat rest_rotation;
};

/// Boxes that cover where each piece goes in the step, so that pairs exist before they touch.
class SweptWorld : public btDiscreteDynamicsWorld {
 public:
  using btDiscreteDynamicsWorld::btDiscreteDynamicsWorld;

  std::vector<PieceBody*> bodies;
  float hidden_below = -BT_LARGE_FLOAT;
  float seconds_to_sleep = 0;
  float caution = 1;  // the share of its own spin and speed that a piece makes contacts ahead for
  std::function<void(std::span<btPersistentManifold* const>)> before_solving;

  void solveConstraints(btContactSolverInfo& info) override {
    getSimulationIslandManager()->buildIslands(getDispatcher(), this);  // which puts them to sleep
    const std::span manifolds(getDispatcher()->getInternalManifoldPointer(),
                              static_cast<size_t>(getDispatcher()->getNumManifolds()));
    before_solving(manifolds);
    solver_.solve(bodies, manifolds, info.m_timeStep, info.m_numIterations);
  }

  void saveKinematicState(btScalar /*seconds*/) override {}  // `drive` sets their velocities

  void updateActivationState(btScalar seconds) override {
    for (PieceBody* body : bodies) {
      if (body->isStaticOrKinematicObject()) continue;
      if (!body->isActive()) {
        body->setLinearVelocity({0, 0, 0});
        body->setAngularVelocity({0, 0, 0});
        continue;
      }
      const bool stays = body->reach_from(body->stayed_at) < sleep_drift;
      if (!stays) body->stayed_at = body->getWorldTransform();
      body->setDeactivationTime(stays ? body->getDeactivationTime() + seconds : 0);
      body->setActivationState(body->getDeactivationTime() > seconds_to_sleep ? WANTS_DEACTIVATION
                                                                              : ACTIVE_TAG);
    }
  }

  void updateAabbs() override {
    const float seconds = getDispatchInfo().m_timeStep;
    parallel_for(static_cast<size_t>(m_collisionObjects.size()), 128, [&](size_t i) {
      auto& body = *static_cast<PieceBody*>(m_collisionObjects[static_cast<int>(i)]);
      if (!body.is_moving()) return;
      const btVector3 move = body.getLinearVelocity() * seconds;
      body.travel = caution * move.length();
      body.swing = caution * body.getAngularVelocity().length() * seconds * body.piece().radius;
      const btVector3 slack = btVector3(1, 1, 1) * (tolerance::near + body.swing);
      btVector3 low;
      btVector3 high;
      body.shape->getAabb(body.getWorldTransform(), low, high);
      low.setMin(low + move);
      high.setMax(high + move);
      getBroadphase()->setAabb(body.getBroadphaseHandle(), low - slack, high + slack, nullptr);
      body.is_hidden = body.is_free() && high.y() + slack.y() < hidden_below;
    });
  }

 private:
  Solver solver_;
};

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

Piece make_piece(const Body& body, double density, const Vec3& origin, double unit,
                 double typical_volume) {
  const Quat axes = principal_axes(body.mass.inertia);
  const Mat4 to_body = compose(body.mass.center, axes, Vec3(unit)).inverse();
  std::vector<Hull> hulls;
  for (const Polytope& hull : body.hulls)
    hulls.push_back(make_hull(with_clearance(hull, tolerance::clearance * unit), to_body));

  const double mass = std::max(density * body.mass.volume / typical_volume, least_mass);
  const Mat3 moments = axes.toMatrix33() * body.mass.inertia * axes.toMatrix33().transposed();
  btVector3 inertia = to_bullet(Vec3(moments[0][0], moments[1][1], moments[2][2]) *
                                (mass / body.mass.volume / (unit * unit)));
  inertia.setMax(to_bullet(Vec3(least_moment * inertia[inertia.maxAxis()])));

  Piece piece{nullptr, static_cast<float>(mass), inertia,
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
  explicit State(size_t count) : pieces(count), broad_phase(static_cast<int>(count) + 1) {}

  double unit = 1;  // m
  Vec3 origin{0};
  float step_seconds = 0;
  float max_spin = 0;
  float rocking_kept = 1;  // in each step
  std::vector<Piece> pieces;
  std::unique_ptr<PieceBody> floor;

  btDefaultCollisionConfiguration configuration{without_pools()};
  NarrowPhase narrow_phase{&configuration};
  BroadPhase broad_phase;
  SweptWorld world{&narrow_phase, &broad_phase, nullptr, &configuration};

  /// The manifold's fastest point that will close its gap in this step.
  [[nodiscard]] Impact impact_of(const btPersistentManifold& manifold) const {
    const auto& a = *static_cast<const PieceBody*>(manifold.getBody0());
    const auto& b = *static_cast<const PieceBody*>(manifold.getBody1());
    Impact impact{{a.slot - size_t{1}, b.slot - size_t{1}}};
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

World::World(std::span<const Body> bodies, std::span<const Substance> substances, size_t pieces,
             const std::optional<Floor>& floor, const PhysicsSettings& physics, double step_seconds)
    : state_(std::make_unique<State>(bodies.size())) {
  State& state = *state_;
  const double unit = state.unit = typical_size(bodies.first(pieces));
  const Vec3 origin = state.origin = bounds_of(bodies.first(pieces)).center();
  const double gravity = physics.gravity_scale * earth_gravity / unit;
  state.step_seconds = static_cast<float>(step_seconds);
  state.max_spin = static_cast<float>(physics.max_spin);
  state.rocking_kept =
      static_cast<float>(std::exp(-rocking_damping * std::sqrt(gravity) * step_seconds));
  state.world.seconds_to_sleep =
      static_cast<float>(sleep_delay / std::sqrt(std::max(gravity, 1e-12)));
  state.world.setGravity(to_bullet({0, -gravity, 0}));
  state.world.getSolverInfo().m_numIterations =
      physics.iterations.value_or(usual_iterations(pieces, physics.quality));
  if (physics.quality == Quality::draft) {
    state.narrow_phase.unmoved = tolerance::unmoved_in_draft;
    state.world.caution = tolerance::caution_in_draft;
  }
  if (physics.hidden_below)
    state.world.hidden_below = static_cast<float>((*physics.hidden_below - origin.y) / unit);

  std::vector<double> volumes;
  for (size_t i = 0; i < pieces; ++i)
    volumes.push_back(bodies[i].mass.volume * substances[i].density);
  const double typical_volume = median(volumes);
  parallel_for(bodies.size(), 16, [&](size_t i) {
    state.pieces[i] = make_piece(bodies[i], substances[i].density, origin, unit, typical_volume);
  });

  const auto still = static_cast<float>(sleep_speed * std::sqrt(gravity));
  const auto add = [&](PieceBody& body) {
    state.world.bodies.push_back(&body);
    body.slot = static_cast<uint32_t>(state.world.bodies.size());
    state.world.addRigidBody(&body);
  };
  for (size_t i = 0; i < bodies.size(); ++i) {
    PieceBody& body = *state.pieces[i].body;
    body.setFriction(static_cast<float>(substances[i].friction.value_or(physics.friction)));
    body.setRestitution(static_cast<float>(substances[i].bounce.value_or(physics.bounce)));
    body.setDamping(static_cast<float>(physics.linear_damping),
                    static_cast<float>(physics.angular_damping));
    body.setSleepingThresholds(still, still / body.piece().radius);
    // Added while it has mass, so that Bullet lists it among the bodies that can move.
    add(body);
    body.setMassProps(0, {0, 0, 0});
    body.updateInertiaTensor();
  }
  if (floor) {
    // Added last, which makes it the second body of each of its pairs.
    const Floor scaled{(floor->bottom - origin) / unit, floor->curvature * unit};
    state.floor =
        std::make_unique<PieceBody>(std::make_unique<FloorShape>(scaled), 0, btVector3(0, 0, 0));
    state.floor->setFriction(static_cast<float>(physics.floor_friction));
    add(*state.floor);
  }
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

void World::release(size_t body) {
  const Piece& freed = state_->pieces[body];
  freed.body->setMassProps(freed.mass, freed.inertia);
  freed.body->updateInertiaTensor();
  freed.body->activate();
  // Bullet adds a whole step of gravity before it moves a body. Starting half a step back makes
  // that the leapfrog method, and a free fall exact at any step size.
  freed.body->setLinearVelocity(freed.body->getGravity() * (-state_->step_seconds / 2));
}

void World::add_velocity(size_t body, const Vec3& linear, const Vec3& angular) {
  PieceBody& own = *state_->pieces[body].body;
  if (!own.isActive() && linear != Vec3(0)) own.activate();
  own.setLinearVelocity(own.getLinearVelocity() + to_bullet(linear / state_->unit));
  own.setAngularVelocity(own.getAngularVelocity() + to_bullet(angular));
}

Vec3 World::velocity(size_t body) const {
  return from_bullet(state_->pieces[body].body->getLinearVelocity()) * state_->unit;
}

void World::park(size_t body) {
  PieceBody& own = *state_->pieces[body].body;
  own.setMassProps(0, {0, 0, 0});
  const btVector3 far(BT_LARGE_FLOAT, BT_LARGE_FLOAT, BT_LARGE_FLOAT);
  state_->broad_phase.setAabb(own.getBroadphaseHandle(), far * 2, far * -2,
                              nullptr);  // a box that meets none
}

void World::take_over(size_t body, size_t whole) {
  const Piece& part = state_->pieces[body];
  const Piece& from = state_->pieces[whole];
  release(body);
  part.body->setCenterOfMassTransform(
      from.body->getWorldTransform() *
      to_transform(from.rest_rotation, from.rest_position)
          .inverseTimes(to_transform(part.rest_rotation, part.rest_position)));
  part.body->setLinearVelocity(from.body->getVelocityInLocalPoint(
      part.body->getCenterOfMassPosition() - from.body->getCenterOfMassPosition()));
  part.body->setAngularVelocity(from.body->getAngularVelocity());
}

void World::drive(size_t body, const Placement& from, const Placement& to) {
  const Piece& driven = state_->pieces[body];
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
  for (const Piece& piece : state_->pieces) {
    PieceBody& body = *piece.body;
    const float spin = body.getAngularVelocity().length();
    float kept = spin > state_->max_spin ? state_->max_spin / spin : 1;
    if (spin < rocking_speed * body.getAngularSleepingThreshold()) kept *= state_->rocking_kept;
    body.setAngularVelocity(body.getAngularVelocity() * kept);
  }
  return impacts;
}

Placement World::placement(size_t body) const {
  const Piece& moved = state_->pieces[body];
  if (moved.body->isStaticObject()) return {};
  const btQuaternion now = moved.body->getOrientation();
  const Quat turn = Quat(now.w(), now.x(), now.y(), now.z()) * ~moved.rest_rotation;
  return {.offset = Vec3f(from_bullet(moved.body->getCenterOfMassPosition() - moved.rest_position) *
                          state_->unit),
          .rotation = turn.normalized()};
}

}  // namespace vatbake::sim
