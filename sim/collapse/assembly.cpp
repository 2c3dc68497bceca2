#include "sim/collapse/assembly.h"

#include "sim/core/assert.h"
#include "sim/structure/chunks.h"

namespace vatbake::sim {

long steps_in(double time, double step_seconds) {
  return std::lround(std::ceil(std::max(time, 0.0) / step_seconds - 1e-6));
}

Assembly::Assembly(const Setup& setup, const std::optional<Ground>& ground,
                   const PhysicsSettings& physics, double step_seconds)
    : setup_(setup),
      step_seconds_(step_seconds),
      world_(setup.building.bodies, setup.building.substances, ground, physics, step_seconds),
      hosts_(setup.pieces()),
      riders_(setup.pieces()),
      is_held_(setup.pieces(), true) {
  if (physics.skips_hidden) world_.hide_below(setup.ground_level);
  for (uint32_t i = 0; i < setup.pieces(); ++i) {
    bodies_.push_back({&setup.building.bodies[i], setup.building.substances[i].density, {i}});
    carriers_.emplace_back(i);
  }
}

long Assembly::steps_since(double time) const {
  return step_ - steps_in(time, step_seconds_);
}

Placement Assembly::placement(size_t piece) const {
  Placement placed = world_.placement(carrier(piece));
  const Vec3 arm = bodies_[piece].shape->mass.center - shape_of(carrier(piece)).mass.center;
  placed.offset += Vec3f(rotate(placed.rotation, arm) - arm);
  return placed;
}

Vec3 Assembly::center(size_t piece) const {
  return bodies_[piece].shape->mass.center + Vec3(placement(piece).offset);
}

void Assembly::release(size_t piece) {
  if (!is_held_[piece] || setup_.is_pinned[host_of(piece)]) return;
  world_.release(carrier(piece));
  const auto mark = [&](uint32_t freed) {
    is_held_[freed] = false;
    releases_.push_back({freed, time()});
  };
  for (const uint32_t member : pieces_in(carrier(piece))) {
    mark(member);
    std::ranges::for_each(riders_[member], mark);
  }
}

void Assembly::push(size_t piece, const Vec3& velocity, const Vec3& spin) {
  if (is_held_[piece]) return;
  const size_t host = host_of(piece);
  const double share = mass_of(BodyId(host)) / mass_of(carriers_[host]) /
                       static_cast<double>(riders_[host].size() + 1);
  world_.add_velocity(carriers_[host], velocity * share, spin * share);
}

void Assembly::attach(size_t rider, size_t host) {
  VATBAKE_ASSERT(is_held_[rider] && carriers_[rider] == BodyId(rider) && !hosts_[host]);
  world_.park(BodyId(rider));
  hosts_[rider] = Id<Body>(host);
  riders_[host].push_back(static_cast<uint32_t>(rider));
}

void Assembly::detach(size_t rider) {
  VATBAKE_ASSERT(hosts_[rider] && !is_held_[rider]);
  world_.take_over(BodyId(rider), carrier(rider));
  std::erase(riders_[host_of(rider)], rider);
  hosts_[rider] = {};
}

std::span<const uint32_t> Assembly::pieces_in(BodyId body) const {
  return body == ground_body ? std::span<const uint32_t>() : bodies_[body.index].pieces;
}

double Assembly::mass_of(BodyId body) const {
  return shape_of(body).mass.volume * density_of(body);
}

BodyId Assembly::join(std::vector<uint32_t> pieces, double strength) {
  VATBAKE_ASSERT(pieces.size() > 1);
  const Body& shape = chunk_shapes_.emplace_back(joined_body(setup_.building.bodies, pieces));
  Substance substance = setup_.building.substances[pieces[0]];
  substance.density = 0;
  for (const uint32_t piece : pieces)
    substance.density += mass_of(BodyId(piece)) / shape.mass.volume;
  const BodyId chunk = world_.add(shape, substance);
  for (const uint32_t piece : pieces) {
    VATBAKE_ASSERT(is_held_[piece] && carriers_[piece] == BodyId(piece));
    world_.park(std::exchange(carriers_[piece], chunk));
  }
  bodies_.push_back({&shape, substance.density, std::move(pieces), strength});
  return chunk;
}

void Assembly::strike(BodyId body, double speed) {
  if (body != ground_body && speed > bodies_[body.index].strength.value_or(speed)) break_up(body);
}

void Assembly::break_up(BodyId body) {
  BodyFacts& chunk = bodies_[body.index];
  if (!chunk.strength || is_held_[chunk.pieces[0]]) return;
  for (const uint32_t piece : chunk.pieces)
    world_.take_over(carriers_[piece] = BodyId(piece), body);
  world_.park(body);
  chunk.strength.reset();
}

BodyId Assembly::add_collider(const Body& shape) {
  bodies_.push_back({&shape});
  return world_.add(shape, {});
}

void Assembly::drive(BodyId collider, const Placement& from, const Placement& to) {
  VATBAKE_ASSERT(pieces_in(collider).empty());
  world_.drive(collider, from, to);
}

std::vector<Impact> Assembly::step(std::optional<double> least_speed) {
  return world_.step(least_speed);
}

}  // namespace vatbake::sim
