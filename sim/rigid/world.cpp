#include "sim/rigid/world.h"

#include <btBulletDynamicsCommon.h>

#include <algorithm>
#include <vector>

#include "sim/rigid/broad_phase.h"
#include "sim/rigid/narrow_phase.h"
#include "sim/rigid/piece_body.h"
#include "sim/rigid/solver.h"
#include "sim/rigid/tolerances.h"
#include "sim/scene/parallel.h"

namespace vatbake::sim {
namespace {

// An iterative solver cannot hold a boulder up on a crumb, or spin a needle about its length.
constexpr double least_mass = 0.01;    // of the median piece's
constexpr double least_moment = 0.02;  // of the piece's largest

constexpr double sleep_speed = 0.03;  // of √(g · the unit of length)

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

  void updateAabbs() override {
    const float seconds = getDispatchInfo().m_timeStep;
    parallel_for(static_cast<size_t>(m_collisionObjects.size()), 128, [&](size_t i) {
      auto& body = *static_cast<PieceBody*>(m_collisionObjects[static_cast<int>(i)]);
      if (!body.is_moving()) return;
      const btVector3 move = body.getLinearVelocity() * seconds;
      body.travel = move.length();
      body.swing = body.getAngularVelocity().length() * seconds * body.piece().radius;
      const btVector3 slack = btVector3(1, 1, 1) * (tolerance::near + body.swing);
      btVector3 low;
      btVector3 high;
      body.shape->getAabb(body.getWorldTransform(), low, high);
      low.setMin(low + move);
      high.setMax(high + move);
      getBroadphase()->setAabb(body.getBroadphaseHandle(), low - slack, high + slack, nullptr);
    });
  }
};

Polytope with_clearance(const Polytope& hull, double clearance) {
  for (int attempt = 0; attempt < 4; ++attempt) {
    Polytope inner = shrunk(hull, std::ldexp(clearance, -2 * attempt));
    if (inner.faces.size() >= 4) return inner;
  }
  return hull;
}

Piece make_piece(const Body& body, const Vec3& origin, double unit, double typical_volume) {
  const Quat axes = principal_axes(body.mass.inertia);
  const Mat4 to_body = compose(body.mass.center, axes, Vec3(unit)).inverse();
  std::vector<Hull> hulls;
  for (const Polytope& hull : body.hulls)
    hulls.push_back(make_hull(with_clearance(hull, tolerance::clearance * unit), to_body));

  const double mass = std::max(body.mass.volume / typical_volume, least_mass);
  const Mat3 moments = axes.toMatrix33() * body.mass.inertia * axes.toMatrix33().transposed();
  btVector3 inertia = to_bullet(Vec3(moments[0][0], moments[1][1], moments[2][2]) *
                                (mass / body.mass.volume / (unit * unit)));
  inertia.setMax(to_bullet(Vec3(least_moment * inertia[inertia.maxAxis()])));

  Piece piece{nullptr, static_cast<float>(mass), inertia,
              to_bullet((body.mass.center - origin) / unit), axes};
  piece.body = std::make_unique<PieceBody>(std::make_unique<PieceShape>(std::move(hulls)),
                                           piece.mass, inertia);
  const btVector3 xyz = to_bullet(axes.v);
  piece.body->setCenterOfMassTransform(btTransform(
      btQuaternion(xyz.x(), xyz.y(), xyz.z(), static_cast<float>(axes.r)), piece.rest_position));
  return piece;
}

btDefaultCollisionConstructionInfo without_pools() {
  btDefaultCollisionConstructionInfo info;
  info.m_defaultMaxPersistentManifoldPoolSize = 1;
  info.m_defaultMaxCollisionAlgorithmPoolSize = 1;
  return info;
}

/// A few large pieces show every slip and cost little, so they get more.
int usual_iterations(size_t pieces) {
  return std::clamp(static_cast<int>(10 * std::sqrt(500.0 / static_cast<double>(pieces))), 10, 30);
}

void configure_solver(btContactSolverInfo& solver, int iterations) {
  solver.m_numIterations = iterations;
  solver.m_solverMode |=
      SOLVER_USE_2_FRICTION_DIRECTIONS | SOLVER_ENABLE_FRICTION_DIRECTION_CACHING;
  solver.m_warmstartingFactor = 0.97F;  // piles creep by what is left out
  solver.m_linearSlop = tolerance::slop;
  // Overlap is undone by moving pieces, never by giving them speed, so nothing pops.
  solver.m_splitImpulsePenetrationThreshold = 0;
  solver.m_erp2 = 0.4F;
  solver.m_splitImpulseTurnErp = 1;
  solver.m_restitutionVelocityThreshold = 0;
}

}  // namespace

struct World::State {
  explicit State(size_t count) : pieces(count), broad_phase(static_cast<int>(count) + 1) {}

  double unit = 1;  // m
  float step_seconds = 0;
  float max_spin = 0;
  float rocking_kept = 1;  // in each step
  std::vector<Piece> pieces;
  std::unique_ptr<PieceBody> floor;

  btDefaultCollisionConfiguration configuration{without_pools()};
  NarrowPhase narrow_phase{&configuration};
  BroadPhase broad_phase;
  Solver solver;
  SweptWorld world{&narrow_phase, &broad_phase, &solver, &configuration};
};

double typical_size(std::span<const Body> bodies) {
  std::vector<double> diameters;
  for (const Body& body : bodies) diameters.push_back(diameter_of(body));
  return median(diameters);
}

World::World(std::span<const Body> bodies, const std::optional<Floor>& floor,
             const PhysicsSettings& physics, double step_seconds)
    : state_(std::make_unique<State>(bodies.size())) {
  State& state = *state_;
  const double unit = state.unit = typical_size(bodies);
  const Vec3 origin = bounds_of(bodies).center();
  const double gravity = physics.gravity_scale * earth_gravity / unit;
  state.step_seconds = static_cast<float>(step_seconds);
  state.max_spin = static_cast<float>(physics.max_spin);
  state.rocking_kept =
      static_cast<float>(std::exp(-rocking_damping * std::sqrt(gravity) * step_seconds));
  state.world.setGravity(to_bullet({0, -gravity, 0}));
  configure_solver(state.world.getSolverInfo(),
                   physics.iterations.value_or(usual_iterations(bodies.size())));

  std::vector<double> volumes;
  for (const Body& body : bodies) volumes.push_back(body.mass.volume);
  const double typical_volume = median(volumes);
  parallel_for(bodies.size(), 16, [&](size_t i) {
    state.pieces[i] = make_piece(bodies[i], origin, unit, typical_volume);
  });

  const auto still = static_cast<float>(sleep_speed * std::sqrt(gravity));
  for (const Piece& piece : state.pieces) {
    PieceBody& body = *piece.body;
    body.setFriction(static_cast<float>(physics.friction));
    body.setRestitution(static_cast<float>(physics.bounce));
    body.setDamping(static_cast<float>(physics.linear_damping),
                    static_cast<float>(physics.angular_damping));
    body.setSleepingThresholds(still, still / body.piece().radius);
    // Added while it has mass, so that Bullet lists it among the bodies that can move.
    state.world.addRigidBody(&body);
    body.setMassProps(0, {0, 0, 0});
    body.updateInertiaTensor();
  }
  if (floor) {
    // Added last, which makes it the second body of each of its pairs.
    const Floor scaled{(floor->bottom - origin) / unit, floor->curvature * unit};
    state.floor =
        std::make_unique<PieceBody>(std::make_unique<FloorShape>(scaled), 0, btVector3(0, 0, 0));
    state.floor->setFriction(static_cast<float>(physics.floor_friction));
    state.world.addRigidBody(state.floor.get());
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

void World::release(size_t piece) {
  const Piece& freed = state_->pieces[piece];
  PieceBody& body = *freed.body;
  body.setMassProps(freed.mass, freed.inertia);
  body.updateInertiaTensor();
  body.activate();
  // Bullet adds a whole step of gravity before it moves a body. Starting half a step back makes
  // that the leapfrog method, and a free fall exact at any step size.
  body.setLinearVelocity(body.getGravity() * (-state_->step_seconds / 2));
}

void World::add_velocity(size_t piece, const Vec3& linear, const Vec3& angular) {
  PieceBody& body = *state_->pieces[piece].body;
  body.setLinearVelocity(body.getLinearVelocity() + to_bullet(linear / state_->unit));
  body.setAngularVelocity(body.getAngularVelocity() + to_bullet(angular));
}

void World::step() {
  state_->world.stepSimulation(state_->step_seconds, 0);
  for (const Piece& piece : state_->pieces) {
    PieceBody& body = *piece.body;
    const float spin = body.getAngularVelocity().length();
    float kept = spin > state_->max_spin ? state_->max_spin / spin : 1;
    if (spin < rocking_speed * body.getAngularSleepingThreshold()) kept *= state_->rocking_kept;
    body.setAngularVelocity(body.getAngularVelocity() * kept);
  }
}

Placement World::placement(size_t piece) const {
  const Piece& moved = state_->pieces[piece];
  if (moved.body->isStaticObject()) return {};
  const btQuaternion now = moved.body->getOrientation();
  const Quat turn = Quat(now.w(), now.x(), now.y(), now.z()) * ~moved.rest_rotation;
  return {.offset = Vec3f(from_bullet(moved.body->getCenterOfMassPosition() - moved.rest_position) *
                          state_->unit),
          .rotation = turn.normalized()};
}

}  // namespace vatbake::sim
