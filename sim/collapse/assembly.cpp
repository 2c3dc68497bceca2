#include "sim/collapse/assembly.h"

#include "sim/core/assert.h"

namespace vatbake::sim {

long steps_in(double time, double step_seconds) {
  return std::lround(std::ceil(std::max(time, 0.0) / step_seconds - 1e-6));
}

Assembly::Assembly(const Setup& setup, const std::optional<Ground>& ground,
                   const PhysicsSettings& physics, double step_seconds)
    : setup_(setup),
      step_seconds_(step_seconds),
      world_(setup.building.bodies, setup.building.substances, ground, physics, step_seconds),
      states_(setup.pieces()) {
  if (physics.skips_hidden) world_.hide_below(setup.ground_level);
}

long Assembly::steps_since(double time) const {
  return step_ - stage_step_ - steps_in(time, step_seconds_);
}

std::optional<size_t> Assembly::piece_of(BodyId body) const {
  return body.index < states_.size() ? std::optional<size_t>(body.index) : std::nullopt;
}

Placement Assembly::placement(size_t piece) const {
  const std::span<const Body> bodies = setup_.building.bodies;
  Placement placed = world_.placement(BodyId(host_of(piece)));
  const Vec3 arm = bodies[piece].mass.center - bodies[host_of(piece)].mass.center;
  if (is_rider(piece)) placed.offset += Vec3f(rotate(placed.rotation, arm) - arm);
  placed.scale = states_[piece].scale;
  return placed;
}

Vec3 Assembly::center(size_t piece) const {
  return setup_.building.bodies[piece].mass.center + Vec3(placement(piece).offset);
}

double Assembly::mass_of(size_t piece) const {
  return setup_.building.bodies[piece].mass.volume * setup_.building.substances[piece].density;
}

void Assembly::release(size_t piece) {
  const auto host = static_cast<uint32_t>(host_of(piece));
  if (setup_.is_pinned[host]) return;
  if (const Id<Chunk> chunk = states_[host].chunk) {
    if (!is_held(host)) return;
    release_together(chunks_[chunk.index].pieces);
    for (const uint32_t member : chunks_[chunk.index].pieces) states_[member].chunk = chunk;
  } else if (is_held(host) || carrier(host) != BodyId(host)) {
    release_together(std::span(&host, 1));
  }
}

void Assembly::release_together(std::span<const uint32_t> pieces) {
  const auto mark = [&](uint32_t freed) {
    if (std::exchange(states_[freed].is_held, false)) releases_.push_back({freed, time()});
  };
  std::vector<BodyId> bodies;
  for (const uint32_t piece : pieces) {
    VATBAKE_ASSERT(!setup_.is_pinned[piece] && !is_rider(piece));
    bodies.emplace_back(piece);
    states_[piece].company = pieces.size();
    if (const Id<Chunk> chunk = states_[piece].chunk) {
      for (const uint32_t member : chunks_[chunk.index].pieces) states_[member].chunk = {};
    }
    mark(piece);
    std::ranges::for_each(states_[piece].riders, mark);
  }
  world_.release_together(bodies);
  ++changes_;
}

void Assembly::push(size_t piece, const Vec3& velocity, const Vec3& spin) {
  const size_t host = host_of(piece);
  const double share = 1 / static_cast<double>(states_[host].riders.size() + 1);
  pushes_.push_back({host, velocity * share});
  if (!is_held(piece) && states_[host].scale > 0)
    world_.add_velocity(BodyId(host), velocity * share, spin * share);
}

void Assembly::ease_out(size_t piece) {
  constexpr double play = 0.2;  // of its thickness
  constexpr double time = 0.5;
  world_.loosen(BodyId(piece), play * std::cbrt(setup_.building.bodies[piece].mass.volume),
                time * setup_.fall_time());
}

void Assembly::set_scale(size_t piece, double scale) {
  VATBAKE_ASSERT(!is_held(piece) && !is_rider(piece));
  states_[piece].scale = static_cast<float>(scale);
  if (scale > 0) return;
  while (!states_[piece].riders.empty()) detach(states_[piece].riders.back());
  world_.park(BodyId(piece));
}

void Assembly::glue(std::vector<uint32_t> pieces, double strength) {
  for (const uint32_t piece : pieces) {
    VATBAKE_ASSERT(is_held(piece) && !states_[piece].chunk);
    states_[piece].chunk = Id<Chunk>(chunks_.size());
  }
  chunks_.push_back({std::move(pieces), strength});
}

bool Assembly::are_glued(size_t a, size_t b) const {
  return states_[a].chunk && states_[a].chunk == states_[b].chunk;
}

void Assembly::strike(size_t piece, double speed) {
  const Id<Chunk> chunk = states_[piece].chunk;
  if (!chunk || is_held(piece) || speed <= chunks_[chunk.index].strength) return;
  for (const uint32_t& member : chunks_[chunk.index].pieces)
    release_together(std::span(&member, 1));
}

void Assembly::attach(size_t rider, size_t host) {
  VATBAKE_ASSERT(is_held(rider) && !is_rider(host));
  world_.park(BodyId(rider));
  states_[rider].host = Id<Body>(host);
  states_[host].riders.push_back(static_cast<uint32_t>(rider));
}

void Assembly::detach(size_t rider) {
  VATBAKE_ASSERT(is_rider(rider));
  const size_t host = host_of(rider);
  const BodyId body(rider);
  world_.place(body, placement(rider));
  if (std::exchange(states_[rider].is_held, false)) releases_.push_back({rider, time()});
  world_.release(body);
  world_.set_velocity(body, velocity_of(host) + spin_of(host).cross(center(rider) - center(host)),
                      spin_of(host));
  std::erase(states_[host].riders, rider);
  states_[rider].host = {};
}

std::vector<Impact> Assembly::step(std::optional<double> least_speed) {
  pushes_.clear();
  return world_.step(least_speed);
}

}  // namespace vatbake::sim
