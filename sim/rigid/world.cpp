#include "sim/rigid/world.h"

#include <btBulletDynamicsCommon.h>
#include <meshoptimizer.h>

#include <algorithm>
#include <deque>
#include <memory_resource>
#include <numeric>
#include <vector>

#include "sim/core/assert.h"
#include "sim/core/parallel.h"
#include "sim/geometry/transform.h"
#include "sim/rigid/collision/tolerances.h"
#include "sim/rigid/sections.h"
#include "sim/rigid/swept_world.h"

namespace vatbake::sim {
namespace {

constexpr size_t most_unsorted = 3000;  // pieces

/// Each piece's place in the world's lists. Where they are too many for the cache, neighbours in
/// space are made neighbours in memory.
std::vector<uint32_t> places_of(std::span<const Body> pieces, const Vec3& origin) {
  std::vector<uint32_t> places(pieces.size());
  std::iota(places.begin(), places.end(), 0);
  if (pieces.size() <= most_unsorted) return places;
  std::vector<Vec3f> centers;
  for (const Body& piece : pieces) centers.emplace_back(piece.mass.center - origin);
  meshopt_spatialSortRemap(places.data(), centers[0].getValue(), centers.size(), sizeof(Vec3f));
  return places;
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
  float step_seconds = 0;
  std::pmr::monotonic_buffer_resource arena;  // each step goes through the bodies in order
  std::pmr::deque<PieceBody> bodies{&arena};  // the ground, the pieces, and all that came later
  std::vector<uint32_t> places;               // of the pieces, by id
  std::vector<uint32_t> ids;                  // of the pieces, by place
  std::vector<PieceBody*> changed_sections;   // that pieces have left since the last step
  std::vector<PieceBody*> spare_sections;
  std::vector<Tether> tethers;
  std::vector<Load> loads;
  bool has_strengths = false;

  btDefaultCollisionConfiguration configuration{without_pools()};
  btCollisionDispatcher dispatcher{&configuration};
  BroadPhase broad_phase;
  SweptWorld world{&dispatcher, broad_phase, &configuration};

  [[nodiscard]] uint32_t index_of(BodyId id) const {
    if (id == ground_body) return ground_index;
    return (id.index < places.size() ? places[id.index] : id.index) + 1;
  }
  [[nodiscard]] BodyId id_of(uint32_t index) const {
    if (index == ground_index) return ground_body;
    return BodyId(index <= ids.size() ? ids[index - 1] : index - 1);
  }
  [[nodiscard]] PieceBody& at(BodyId id) const {
    VATBAKE_ASSERT(id.index + size_t{1} < bodies.size());
    return *world.bodies[index_of(id)];
  }
  [[nodiscard]] BodyView& view_of(BodyId id) { return broad_phase.views[at(id).index()]; }
  [[nodiscard]] btVector3 inward(const Vec3& point) const {
    return to_bullet((point - origin) / unit);
  }
  [[nodiscard]] Vec3 outward(const btVector3& point) const {
    return from_bullet(point) * unit + origin;
  }
  [[nodiscard]] float impulse_of(double force) const {
    return static_cast<float>(force * step_seconds / (typical_mass * unit));
  }

  [[nodiscard]] btTransform placed(const PieceBody& body, const Placement& placement) const {
    return btTransform(to_bullet(Quat(placement.rotation)) * body.rest.getRotation(),
                       body.rest.getOrigin() + to_bullet(Vec3(placement.offset) / unit));
  }

  /// It starts with a box that meets none.
  PieceBody& add_shapeless(BodyPlan plan) {
    PieceBody& body = bodies.emplace_back(std::move(plan));
    body.setDamping(static_cast<float>(physics.linear_damping),
                    static_cast<float>(physics.angular_damping));
    world.bodies.push_back(&body);
    world.addRigidBody(&body);
    hide(body);
    return body;
  }

  void hide(PieceBody& body) {
    const btVector3 far(BT_LARGE_FLOAT, BT_LARGE_FLOAT, BT_LARGE_FLOAT);
    body.setMassProps(0, {0, 0, 0});
    broad_phase.setAabb(body.getBroadphaseHandle(), far * 2, far * -2, nullptr);
  }

  BodyId add_held(BodyPlan plan, const Substance& substance) {
    const PieceBody& body = add_shapeless(std::move(plan));
    BodyView& view = broad_phase.views.back();
    view = {.transform = body.rest,
            .shape = static_cast<const PieceShape*>(body.shape.get()),
            .radius = body.radius,
            .friction =
                static_cast<float>(substance.friction.value_or(physics.friction * substance.grip)),
            .bounce = static_cast<float>(substance.bounce.value_or(physics.bounce)),
            .is_soft = substance.is_soft};
    view.shape->getAabb(body.rest, view.low, view.high);
    return id_of(body.index());
  }

  void add_ground(const std::optional<Ground>& surface) {
    PieceBody& body = add_shapeless({});
    if (!surface) return;
    VATBAKE_ASSERT(!surface->mesh);
    world.rules.ground = {(surface->origin - origin) / unit, surface->normal,
                          surface->curvature * unit};
    const btVector3 far(BT_LARGE_FLOAT, BT_LARGE_FLOAT, BT_LARGE_FLOAT);
    broad_phase.setAabb(body.getBroadphaseHandle(), -far, far, nullptr);
    broad_phase.views[ground_index].friction = static_cast<float>(physics.ground_friction);
  }

  /// Leaves it in no section, with the velocity that it is to go on with.
  void detach(PieceBody& body) {
    if (body.section != nullptr) {
      if (std::ranges::count(changed_sections, body.section) == 0)
        changed_sections.push_back(body.section);
      leave_section(body);
    } else if (body.isStaticObject()) {
      // Bullet adds a whole step of gravity before it moves a body. Starting half a step back makes
      // that the leapfrog method, and a free fall exact at any step size.
      body.setLinearVelocity(world.getGravity() * (-step_seconds / 2));
      body.setAngularVelocity({0, 0, 0});
    }
    body.setCollisionFlags(0);
    body.forceActivationState(ACTIVE_TAG);
    body.is_parked = false;
  }

  void update_sections() {
    for (PieceBody* section : std::exchange(changed_sections, {})) {
      std::vector<PieceBody*> rest = std::exchange(section->members, {});
      std::erase_if(rest, [&](const PieceBody* piece) { return piece->section != section; });
      for (PieceBody* piece : rest) leave_section(*piece);
      if (!rest.empty()) {
        form_section(*section, rest);
      } else {
        section->setMassProps(0, {0, 0, 0});
        spare_sections.push_back(section);
      }
    }
  }

  /// The manifold's fastest point that will close its gap in this step.
  [[nodiscard]] Impact impact_of(const Touch& touch) const {
    const BodyView& a = broad_phase.views[touch.bodies[0]];
    const BodyView& b = broad_phase.views[touch.bodies[1]];
    const btVector3 normal = b.transform.getBasis() * touch.manifold->normal;
    Impact impact{{id_of(touch.bodies[0]), id_of(touch.bodies[1])}};
    for (const Manifold::Point& point : std::span(touch.manifold->points).first(touch.count)) {
      const btVector3 at = b.transform * point.on_b;
      const float closing = normal.dot(b.velocity_at(at) - a.velocity_at(at));
      const float gap = normal.dot(a.transform * point.on_a - at) + touch.manifold->play;
      if (closing * step_seconds > gap && closing * unit > impact.speed)
        impact = {impact.bodies, outward(at), closing * unit};
    }
    return impact;
  }

  void add_load(const std::array<uint32_t, 2>& pair, const btVector3& point,
                const btVector3& impulse, float sinking) {
    const float weakest =
        std::min(broad_phase.views[pair[0]].strength, broad_phase.views[pair[1]].strength);
    for (size_t side = 0; side < 2; ++side) {
      const float strength = broad_phase.views[pair[side]].strength;
      if (strength == BT_LARGE_FLOAT) continue;
      loads.push_back({id_of(pair[side]), outward(point),
                       from_bullet(impulse) * (typical_mass * unit * (side == 0 ? 1 : -1)),
                       strength == weakest ? sinking * step_seconds * unit : 0});
    }
  }

  void add_loads(const Touch& touch) {
    const BodyView& a = broad_phase.views[touch.bodies[0]];
    const BodyView& b = broad_phase.views[touch.bodies[1]];
    const float strength = std::min(a.strength, b.strength);
    if (strength == BT_LARGE_FLOAT || !touch.manifold->is_busy) return;
    const btVector3 normal = b.transform.getBasis() * touch.manifold->normal;
    const std::span points = std::span(touch.manifold->points).first(touch.count);
    float total = 0;
    for (const Manifold::Point& point : points) total += point.impulse;
    for (const Manifold::Point& point : points) {
      if (point.impulse == 0) continue;
      const btVector3 at = b.transform * point.on_b;
      const auto velocity = [&](size_t side) {
        const PieceBody& carrier = bodies[touch.carriers[side]];
        return carrier.getVelocityInLocalPoint(at - carrier.getCenterOfMassPosition());
      };
      const float sinking = total > 0.99F * strength ? normal.dot(velocity(1) - velocity(0)) : 0;
      add_load(touch.bodies, at, normal * point.impulse + point.friction, sinking);
    }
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
  state.unit = typical_size(pieces);
  state.origin = bounds_of(pieces).center();
  state.world.rules.seconds = state.step_seconds = static_cast<float>(step_seconds);
  state.world.max_spin = static_cast<float>(physics.max_spin);
  state.world.setGravity(
      to_bullet(Vec3(0, -physics.gravity_scale * earth_gravity / state.unit, 0)));
  state.world.getSolverInfo().m_numIterations =
      physics.iterations.value_or(usual_iterations(pieces.size(), physics.quality));
  const bool is_draft = physics.quality == Quality::draft;
  state.world.rules.unmoved = is_draft ? tolerance::unmoved_in_draft : tolerance::unmoved;
  state.world.caution = is_draft ? tolerance::caution_in_draft : 1;

  std::vector<double> masses;
  for (size_t i = 0; i < pieces.size(); ++i)
    masses.push_back(pieces[i].mass.volume * substances[i].density);
  state.typical_mass = median(masses);
  state.places = places_of(pieces, state.origin);
  state.ids.resize(pieces.size());
  for (uint32_t id = 0; id < pieces.size(); ++id) state.ids[state.places[id]] = id;
  std::vector<BodyPlan> plans(pieces.size());
  parallel_for(pieces.size(), 16, [&](size_t place) {
    const size_t i = state.ids[place];
    plans[place] =
        plan_of(pieces[i], substances[i].density, state.origin, state.unit, state.typical_mass);
  });
  state.add_ground(ground);
  for (size_t place = 0; place < pieces.size(); ++place)
    state.add_held(std::move(plans[place]), substances[state.ids[place]]);
}

World::~World() = default;

BodyId World::add(const Body& body, const Substance& substance) {
  const BodyId id = state_->add_held(
      plan_of(body, substance.density, state_->origin, state_->unit, state_->typical_mass),
      substance);
  state_->view_of(id).is_collider = true;
  return id;
}

void World::hide_below(double height) {
  state_->world.hidden_below = state_->inward({0, height, 0}).y();
}

void World::release(BodyId body) {
  PieceBody& freed = state_->at(body);
  state_->detach(freed);
  freed.setMassProps(freed.mass, freed.inertia);
  freed.updateInertiaTensor();
  freed.activate();
}

void World::release_together(std::span<const BodyId> bodies) {
  VATBAKE_ASSERT(!bodies.empty());
  if (bodies.size() == 1) return release(bodies[0]);
  std::vector<PieceBody*> pieces;
  for (const BodyId body : bodies) state_->detach(*pieces.emplace_back(&state_->at(body)));
  if (state_->spare_sections.empty()) {
    state_->spare_sections.push_back(&state_->add_shapeless({}));
    state_->world.sections.push_back(state_->spare_sections.back());
  }
  form_section(*state_->spare_sections.back(), pieces);
  state_->spare_sections.pop_back();
}

BodyId World::carrier(BodyId body) const {
  return state_->id_of(state_->at(body).carrier().index());
}

void World::add_velocity(BodyId body, const Vec3& linear, const Vec3& angular) {
  PieceBody& own = state_->at(body);
  PieceBody& carrier = own.carrier();
  const btVector3 change = to_bullet(linear / state_->unit);
  if (!carrier.isActive() && linear != Vec3(0)) carrier.activate();
  const float share = own.mass / carrier.mass;
  carrier.setLinearVelocity(carrier.getLinearVelocity() + change * share);
  carrier.setAngularVelocity(carrier.getAngularVelocity() + to_bullet(angular) * share);
  if (own.section != nullptr)
    carrier.applyTorqueImpulse((transform_of(own).getOrigin() - carrier.getCenterOfMassPosition())
                                   .cross(change * own.mass));
}

void World::set_velocity(BodyId body, const Vec3& linear, const Vec3& angular) {
  PieceBody& carrier = state_->at(body).carrier();
  const btVector3 arm =
      carrier.getCenterOfMassPosition() - transform_of(state_->at(body)).getOrigin();
  carrier.activate();
  carrier.setLinearVelocity(to_bullet(linear / state_->unit) + to_bullet(angular).cross(arm));
  carrier.setAngularVelocity(to_bullet(angular));
}

Vec3 World::velocity(BodyId body) const {
  return from_bullet(velocity_of(state_->at(body))) * state_->unit;
}

Vec3 World::spin(BodyId body) const {
  return from_bullet(state_->at(body).carrier().getAngularVelocity());
}

void World::park(BodyId body) {
  PieceBody& own = state_->at(body);
  state_->world.disturb_round(own);
  state_->detach(own);
  state_->hide(own);
  own.is_parked = true;
}

void World::place(BodyId body, const Placement& placement) {
  state_->at(body).setCenterOfMassTransform(state_->placed(state_->at(body), placement));
}

void World::drive(BodyId body, const Placement& from, const Placement& to) {
  PieceBody& own = state_->at(body);
  own.setCollisionFlags(btCollisionObject::CF_KINEMATIC_OBJECT);
  own.forceActivationState(DISABLE_DEACTIVATION);
  own.is_parked = false;
  own.setWorldTransform(state_->placed(own, from));
  own.setLinearVelocity(to_bullet(Vec3(to.offset - from.offset) / state_->unit) /
                        state_->step_seconds);
  own.setAngularVelocity(from.rotation == to.rotation
                             ? btVector3(0, 0, 0)
                             : to_bullet(turn_vector(Quat(to.rotation) * ~Quat(from.rotation))) /
                                   state_->step_seconds);
}

void World::loosen(BodyId body, double play, double seconds) {
  state_->view_of(body).play = static_cast<float>(play / state_->unit);
  state_->at(body).loose_for = static_cast<float>(seconds);
}

void World::soften(BodyId body) {
  state_->world.disturb_round(state_->at(body));
  state_->view_of(body).is_soft = true;
}

void World::set_strength(BodyId body, std::optional<double> force) {
  state_->view_of(body).strength =
      force ? std::min(state_->impulse_of(*force), BT_LARGE_FLOAT / 2) : BT_LARGE_FLOAT;
  state_->has_strengths = true;
}

void World::tether(const Tether& tether) {
  state_->tethers.push_back(tether);
}

std::vector<Impact> World::step(std::optional<double> least_speed) {
  State& state = *state_;
  std::vector<Impact> impacts;
  state.world.before_solving = [&] {
    if (!least_speed) return;
    for (const std::vector<Touch>& run : state.world.touches()) {
      for (const Touch& touch : run) {
        if (const Impact impact = state.impact_of(touch); impact.speed > *least_speed)
          impacts.push_back(impact);
      }
    }
  };
  const auto ends_of = [&](const Tether& tether) {
    return std::array{state.index_of(tether.bodies[0]), state.index_of(tether.bodies[1])};
  };
  state.world.strands.clear();
  for (const Tether& tether : state.tethers)
    state.world.strands.push_back({ends_of(tether),
                                   {state.inward(tether.points[0]), state.inward(tether.points[1])},
                                   state.impulse_of(tether.force)});
  state.update_sections();
  state.world.stepSimulation(state.step_seconds, 0);

  state.loads.clear();
  for (const std::vector<Touch>& run : state.world.touches()) {
    for (size_t i = 0; state.has_strengths && i < run.size(); ++i) state.add_loads(run[i]);
  }
  for (size_t i = 0; i < state.tethers.size(); ++i)
    state.add_load(ends_of(state.tethers[i]), state.world.strands[i].points[0],
                   state.world.strands[i].impulse, 0);
  state.tethers.clear();
  return impacts;
}

std::span<const Load> World::loads() const {
  return state_->loads;
}

Placement World::placement(BodyId body) const {
  const PieceBody& moved = state_->at(body);
  const btTransform now = transform_of(moved);
  if (now == moved.rest) return {};
  const btQuaternion turn = now.getRotation() * moved.rest.getRotation().inverse();
  return {.offset = Vec3f(from_bullet(now.getOrigin() - moved.rest.getOrigin()) * state_->unit),
          .rotation = Quat(turn.w(), turn.x(), turn.y(), turn.z()).normalized()};
}

}  // namespace vatbake::sim
