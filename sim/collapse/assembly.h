// The pieces while they fall: which are held, which are joined into chunks, and where they are.
// It is all that a force can see and change.
#pragma once

#include <deque>

#include "sim/collapse/building.h"

namespace vatbake::sim {

struct Release {
  size_t piece = 0;
  double time = 0;  // s
};

class Assembly {
 public:
  /// Every piece starts held: others collide with it, but it does not move.
  Assembly(const Setup& setup, const std::optional<Ground>& ground, const PhysicsSettings& physics,
           double step_seconds);

  [[nodiscard]] const Setup& setup() const { return setup_; }
  [[nodiscard]] double step_seconds() const { return step_seconds_; }
  /// The start of the coming step, in seconds.
  [[nodiscard]] double time() const { return static_cast<double>(step_) * step_seconds_; }
  /// 0 in the first step that starts at or after `time`, and negative before it.
  [[nodiscard]] long steps_since(double time) const;

  [[nodiscard]] bool is_held(size_t piece) const { return is_held_[piece]; }
  [[nodiscard]] Placement placement(size_t piece) const;
  /// Where its centre of mass is now.
  [[nodiscard]] Vec3 center(size_t piece) const;
  /// In the order in which they came about.
  [[nodiscard]] std::span<const Release> releases() const { return releases_; }

  /// Frees a piece, with the rest of its chunk. A pinned piece stays.
  void release(size_t piece);
  /// Changes a free piece's velocity and spin. A chunk takes the piece's share of that, by mass.
  void push(size_t piece, const Vec3& velocity, const Vec3& spin = Vec3(0));

  /// The body that a piece moves with: its own, its chunk's or its host's.
  [[nodiscard]] BodyId carrier(size_t piece) const { return carriers_[host_of(piece)]; }
  /// None for a collider or the ground.
  [[nodiscard]] std::span<const uint32_t> pieces_in(BodyId body) const;
  [[nodiscard]] const Body& shape_of(BodyId body) const { return *bodies_[body.index].shape; }
  [[nodiscard]] double density_of(BodyId body) const { return bodies_[body.index].density; }
  [[nodiscard]] double mass_of(BodyId body) const;
  /// Exactly zero while it sleeps.
  [[nodiscard]] Vec3 velocity_of(BodyId body) const { return world_.velocity(body); }

  [[nodiscard]] Vec3 spin_of(BodyId body) const { return world_.spin(body); }

  /// Makes held pieces one chunk, which falls apart when it is struck faster than `strength` m/s.
  BodyId join(std::vector<uint32_t> pieces, double strength);
  void strike(BodyId body, double speed);
  /// Turns a free chunk back into its pieces. Any other body stays as it is.
  void break_up(BodyId body);

  /// Makes a held piece ride on another, with no weight and no shape of its own. Freeing either
  /// frees both, and a push on the rider is one on its host.
  void attach(size_t rider, size_t host);
  /// Lets a free rider go on by itself.
  void detach(size_t rider);

  /// `shape` must outlive the assembly.
  BodyId add_collider(const Body& shape);
  /// Carries a collider from one placement to another in the coming step.
  void drive(BodyId collider, const Placement& from, const Placement& to);

  /// Gives the impacts that are faster than `least_speed`, if there is one.
  std::vector<Impact> step(std::optional<double> least_speed);
  /// Moves the clock on, once the step's impacts have been dealt with.
  void end_step() { ++step_; }

 private:
  [[nodiscard]] size_t host_of(size_t piece) const {
    return hosts_[piece] ? hosts_[piece].index : piece;
  }

  struct BodyFacts {
    const Body* shape = nullptr;
    double density = 1;
    std::vector<uint32_t> pieces;
    std::optional<double> strength;  // m/s; only of a chunk that is still whole
  };

  const Setup& setup_;
  double step_seconds_;
  World world_;
  std::vector<BodyFacts> bodies_;  // by id; a piece's own body has the piece's index
  std::deque<Body> chunk_shapes_;
  std::vector<BodyId> carriers_;
  std::vector<Id<Body>> hosts_;                // by piece
  std::vector<std::vector<uint32_t>> riders_;  // by piece
  std::vector<bool> is_held_;
  std::vector<Release> releases_;
  long step_ = 0;
};

/// How many steps of that length it takes to reach `time`.
[[nodiscard]] long steps_in(double time, double step_seconds);

}  // namespace vatbake::sim
