#include "sim/rigid/collapse.h"

#include <algorithm>
#include <utility>

#include "sim/rigid/structure.h"
#include "sim/scene/transform.h"

namespace vatbake::sim {
namespace {

// In one step, as shares of the typical piece's size.
constexpr double most_sag = 0.002;    // from rest, under gravity
constexpr double most_travel = 0.25;  // at the speed of the longest fall

constexpr double touching = 0.02;  // of the typical piece's size
constexpr double audible = 0.3;    // of √(g · that size): the slowest impact that is an event

constexpr double longest_step = 1.0 / 60;  // s
constexpr double shortest_step = 1.0 / 2000;

/// The first step that starts at or after `time`.
long step_at(double time, double step_seconds) {
  return std::lround(std::ceil(std::max(time, 0.0) / step_seconds - 1e-6));
}

/// Pieces, then colliders, then chunks.
struct Cast {
  std::vector<Body> bodies;
  std::vector<Substance> substances;
  Neighbours neighbours;
  std::vector<std::vector<uint32_t>> chunks;

  explicit Cast(const Collapse& collapse)
      : bodies(collapse.bodies), substances(collapse.substances) {
    const Controls& controls = collapse.controls;
    if (controls.needs_support || controls.glue.size > 1)
      neighbours = neighbours_of(bodies, touching * typical_size(bodies));
    if (controls.glue.size > 1)
      chunks = chunks_of(bodies, neighbours, collapse.is_pinned, controls.glue.size, collapse.seed);
    bodies.insert(bodies.end(), collapse.colliders.begin(), collapse.colliders.end());
    substances.resize(bodies.size());
    for (const std::vector<uint32_t>& members : chunks) {
      bodies.push_back(joined_body(collapse.bodies, members));
      Substance& substance = substances.emplace_back(collapse.substances[members[0]]);
      substance.density = 0;
      for (const uint32_t i : members)
        substance.density +=
            collapse.substances[i].density * bodies[i].mass.volume / bodies.back().mass.volume;
    }
  }
};

class Director {
 public:
  Director(const Collapse& collapse, double step_seconds)
      : collapse_(collapse),
        controls_(collapse.controls),
        cast_(collapse),
        pieces_(collapse.bodies.size()),
        first_chunk_(pieces_ + collapse.colliders.size()),
        step_seconds_(step_seconds),
        size_(typical_size(collapse.bodies)),
        world_(cast_.bodies, cast_.substances, pieces_, collapse.floor, collapse.physics,
               step_seconds),
        outcome_{{collapse.fps}, ReleaseTimes(pieces_)},
        is_held_(cast_.bodies.size(), true),
        is_kicked_(pieces_) {
    for (size_t i = 0; i < pieces_; ++i) {
      carriers_.push_back(i);
      outcome_.motion.pivots.push_back(collapse.bodies[i].mass.center);
      is_anchor_.push_back(collapse.is_pinned[i] || bounds_of(collapse.bodies[i]).min.y <
                                                        collapse.ground_level + touching * size_);
    }
    for (size_t chunk = 0; chunk < cast_.chunks.size(); ++chunk) {
      for (const uint32_t piece : cast_.chunks[chunk]) {
        carriers_[piece] = first_chunk_ + chunk;
        world_.park(piece);
      }
    }
    outcome_.motion.placements.reserve(collapse.is_over ? 0 : collapse.frames * pieces_);
    for (const std::optional<double>& speed :
         {controls_.freeing_impact,
          cast_.chunks.empty() ? std::nullopt : std::optional(controls_.glue.strength),
          collapse.wants_events ? std::optional(audible * std::sqrt(earth_gravity * size_))
                                : std::nullopt}) {
      if (speed) least_impact_ = std::min(least_impact_.value_or(*speed), *speed);
    }
  }

  void step() {
    release_and_kick();
    for (const Blast& blast : controls_.blasts) {
      if (step_at(blast.time, step_seconds_) == step_) set_off(blast);
    }
    if (controls_.needs_support && std::exchange(has_lost_pieces_, false)) free_unsupported();
    for (size_t body = first_chunk_;
         body < cast_.bodies.size() && time() >= controls_.glue.until.value_or(1e9); ++body)
      shatter(body);
    if (controls_.drag > 0) blow();
    drive_colliders();
    for (const Impact& impact : world_.step(least_impact_)) suffer(impact);
    ++step_;
  }

  void record_frame() {
    for (size_t i = 0; i < pieces_; ++i) outcome_.motion.placements.push_back(placement(i));
    ++outcome_.motion.frames;
  }

  Outcome& outcome() { return outcome_; }

 private:
  [[nodiscard]] double time() const { return static_cast<double>(step_) * step_seconds_; }
  [[nodiscard]] double mass_of(size_t body) const {
    return cast_.bodies[body].mass.volume * cast_.substances[body].density;
  }

  [[nodiscard]] Placement placement(size_t piece) const {
    Placement placed = world_.placement(carriers_[piece]);
    const Vec3 arm = cast_.bodies[piece].mass.center - cast_.bodies[carriers_[piece]].mass.center;
    placed.offset += Vec3f(rotate(placed.rotation, arm) - arm);
    return placed;
  }

  /// None for a collider or the floor.
  [[nodiscard]] std::vector<uint32_t> pieces_in(size_t body) const {
    if (body < pieces_) return {static_cast<uint32_t>(body)};
    return body >= first_chunk_ && body < cast_.bodies.size() ? cast_.chunks[body - first_chunk_]
                                                              : std::vector<uint32_t>();
  }

  /// A glued piece takes its whole chunk with it.
  void release(size_t piece) {
    const size_t body = carriers_[piece];
    if (!is_held_[piece] || collapse_.is_pinned[piece]) return;
    world_.release(body);
    is_held_[body] = false;
    has_lost_pieces_ = true;
    for (const uint32_t member : pieces_in(body)) {
      is_held_[member] = false;
      outcome_.releases[member] = time();
      if (collapse_.wants_events)
        outcome_.events.push_back({EventKind::release, time(), cast_.bodies[member].mass.center,
                                   mass_of(member), member});
    }
  }

  /// Only a piece that a region frees is kicked.
  void release_and_kick() {
    for (size_t i = 0; i < pieces_; ++i) {
      if (!collapse_.releases[i]) continue;
      const Kick& kick = collapse_.kicks[i];
      const long age = step_ - step_at(*collapse_.releases[i], step_seconds_);
      const long kick_steps = std::max(step_at(kick.duration, step_seconds_), 1L);
      if (age == 0) is_kicked_[i] = is_held_[i] || carriers_[i] != i;
      if (age == 0) release(i);
      if (age < 0 || age >= kick_steps || !is_kicked_[i]) continue;
      const double share = mass_of(i) / mass_of(carriers_[i]) / static_cast<double>(kick_steps);
      world_.add_velocity(carriers_[i], kick.velocity * share, kick.spin * share);
    }
  }

  void set_off(const Blast& blast) {
    for (size_t i = 0; i < pieces_; ++i) {
      const Vec3 away = cast_.bodies[i].mass.center + Vec3(placement(i).offset) - blast.position;
      if (away.length() >= blast.radius) continue;
      if (blast.frees) release(i);
      const double speed = blast.speed * std::pow(1 - away.length() / blast.radius, blast.falloff);
      if (speed > controls_.glue.strength) shatter(carriers_[i]);
      if (!is_held_[i])
        world_.add_velocity(carriers_[i],
                            away.normalized() * (speed * mass_of(i) / mass_of(carriers_[i])),
                            Vec3(0));
    }
  }

  void free_unsupported() {
    const std::vector<bool> stands = supported(cast_.neighbours, is_anchor_, is_held_);
    for (size_t i = 0; i < pieces_; ++i) {
      if (!stands[i]) release(i);
    }
  }

  void shatter(size_t body) {
    if (body < first_chunk_ || body >= cast_.bodies.size() || is_held_[body] ||
        carriers_[pieces_in(body)[0]] != body)
      return;
    for (const uint32_t piece : pieces_in(body)) world_.take_over(carriers_[piece] = piece, body);
    world_.park(body);
  }

  void blow() {
    for (size_t i = 0; i < pieces_; ++i) {
      const size_t body = carriers_[i];
      if (is_held_[i]) continue;
      const double rate = controls_.drag * size_ /
                          (diameter_of(cast_.bodies[body]) * cast_.substances[body].density);
      const Vec3 velocity = world_.velocity(body);
      if (velocity == Vec3(0)) continue;  // it is asleep
      world_.add_velocity(body,
                          (controls_.wind - velocity) *
                              (-std::expm1(-rate * step_seconds_) * mass_of(i) / mass_of(body)),
                          Vec3(0));
    }
  }

  void drive_colliders() {
    const Motion& motion = collapse_.collider_motion;
    for (size_t i = 0; i < motion.pivots.size(); ++i) {
      const Placement from = placement_at(motion, i, time() * motion.fps);
      const Placement to = placement_at(motion, i, (time() + step_seconds_) * motion.fps);
      if (from != Placement() || to != Placement()) world_.drive(pieces_ + i, from, to);
    }
  }

  void suffer(const Impact& impact) {
    std::optional<uint32_t> lightest;
    for (const size_t body : impact.bodies) {
      const std::vector<uint32_t> members = pieces_in(body);
      if (members.empty()) continue;
      if (impact.speed > controls_.freeing_impact.value_or(1e9)) release(members[0]);
      if (impact.speed > controls_.glue.strength) shatter(body);
      if (!is_held_[members[0]] && (!lightest || mass_of(members[0]) < mass_of(*lightest)))
        lightest = members[0];
    }
    // Nobody sees or hears the bowl.
    if (collapse_.wants_events && lightest &&
        impact.point.y > collapse_.ground_level - touching * size_)
      outcome_.events.push_back(
          {EventKind::impact, time(), impact.point, impact.speed * mass_of(*lightest), *lightest});
  }

  const Collapse& collapse_;
  const Controls& controls_;
  Cast cast_;
  size_t pieces_;
  size_t first_chunk_;
  double step_seconds_;
  double size_;
  World world_;
  Outcome outcome_;
  std::vector<size_t> carriers_;  // the body that each piece is, or is part of
  std::vector<bool> is_held_;     // by body
  std::vector<bool> is_kicked_;
  std::vector<bool> is_anchor_;
  std::optional<double> least_impact_;
  bool has_lost_pieces_ = false;
  long step_ = 0;
};

}  // namespace

int substeps_for(const Collapse& collapse) {
  if (collapse.physics.substeps) return *collapse.physics.substeps;
  const double size = typical_size(collapse.bodies);
  const double gravity = std::max(collapse.physics.gravity_scale * earth_gravity, 1e-9);
  const Box3 model = bounds_of(collapse.bodies);
  const double drop =
      std::max(collapse.floor ? model.max.y - collapse.floor->bottom.y : 0, model.size().y);
  const double duration = static_cast<double>(collapse.frames) / collapse.fps;
  const double speed = std::min(std::sqrt(2 * gravity * drop), gravity * duration);
  const double step = std::min(std::sqrt(most_sag * size / gravity), most_travel * size / speed);
  const auto usual =
      static_cast<int>(step_at(1 / collapse.fps, std::clamp(step, shortest_step, longest_step)));
  if (collapse.physics.quality == Quality::draft) return std::max((usual + 1) / 3, 1);
  return collapse.physics.quality == Quality::high ? 2 * usual : usual;
}

Outcome simulate(const Collapse& collapse, const Progress& progress) {
  progress("simulate", 0);
  const int substeps = substeps_for(collapse);
  Director director(collapse, 1 / (collapse.fps * substeps));
  const Motion& motion = director.outcome().motion;
  director.record_frame();
  while (motion.frames < collapse.frames && !(collapse.is_over && collapse.is_over(motion))) {
    for (int substep = 0; substep < substeps; ++substep) director.step();
    director.record_frame();
    if (motion.frames < collapse.frames)
      progress("simulate",
               static_cast<double>(motion.frames) / static_cast<double>(collapse.frames));
  }
  progress("simulate", 1);
  return std::move(director.outcome());
}

}  // namespace vatbake::sim
