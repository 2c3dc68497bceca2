// The pieces while they fall: which are held, which move together, and where they are. It is all
// that a force can see and change.
#pragma once

#include "sim/collapse/building.h"

namespace vatbake::sim {

struct Release {
  size_t piece = 0;
  double time = 0;  // s
};

/// A change of velocity that a force has asked for.
struct Push {
  size_t piece = 0;
  Vec3 velocity;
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
  /// The same, from the start of this stage of damage.
  [[nodiscard]] double stage_time() const {
    return static_cast<double>(step_ - stage_step_) * step_seconds_;
  }
  /// 0 in the first step that starts at or after that time of the stage, and negative before it.
  [[nodiscard]] long steps_since(double time) const;

  /// For bodies that are no pieces, and for what does not change which pieces are held or together.
  /// The id of a piece's body is its index.
  [[nodiscard]] World& world() { return world_; }
  /// None for a collider or the ground.
  [[nodiscard]] std::optional<size_t> piece_of(BodyId body) const;

  [[nodiscard]] bool is_held(size_t piece) const { return states_[piece].is_held; }
  [[nodiscard]] bool is_rider(size_t piece) const { return static_cast<bool>(states_[piece].host); }
  [[nodiscard]] Placement placement(size_t piece) const;
  /// Where its centre of mass is now.
  [[nodiscard]] Vec3 center(size_t piece) const;
  [[nodiscard]] double mass_of(size_t piece) const;
  /// Exactly zero while it sleeps.
  [[nodiscard]] Vec3 velocity_of(size_t piece) const {
    return world_.velocity(BodyId(host_of(piece)));
  }
  [[nodiscard]] Vec3 spin_of(size_t piece) const { return world_.spin(BodyId(host_of(piece))); }
  /// The same for free pieces that move as one.
  [[nodiscard]] BodyId carrier(size_t piece) const {
    return world_.carrier(BodyId(host_of(piece)));
  }
  /// How many pieces it was last freed with, itself included.
  [[nodiscard]] size_t company_of(size_t piece) const { return states_[host_of(piece)].company; }

  /// In the order in which they came about.
  [[nodiscard]] std::span<const Release> releases() const { return releases_; }
  /// Counts the times that pieces were freed or parted.
  [[nodiscard]] size_t changes() const { return changes_; }
  /// Since the last step.
  [[nodiscard]] std::span<const Push> pushes() const { return pushes_; }

  /// Frees a piece from whatever holds it, but with the rest of its chunk. A pinned piece stays.
  void release(size_t piece);
  /// Frees pieces as one rigid section. None may be pinned or a rider.
  void release_together(std::span<const uint32_t> pieces);
  /// Changes a free piece's velocity and spin. A section or a chunk takes the momentum of that.
  void push(size_t piece, const Vec3& velocity, const Vec3& spin = Vec3(0));
  /// Lets a piece that is knocked out of a wall slip past its neighbours, as its edges would
  /// crumble.
  void ease_out(size_t piece);
  /// At 0, a free piece is gone for good.
  void set_scale(size_t piece, double scale);

  /// Makes held pieces one chunk, which falls apart when it is struck faster than `strength` m/s.
  void glue(std::vector<uint32_t> pieces, double strength);
  [[nodiscard]] bool are_glued(size_t a, size_t b) const;
  /// Breaks the piece's chunk if that is free, and `speed` is too much for it.
  void strike(size_t piece, double speed);

  /// Makes a held piece ride on another, with no weight and no shape of its own. Freeing either
  /// frees both, and a push on the rider is one on its host.
  void attach(size_t rider, size_t host);
  /// Lets a free rider go on by itself.
  void detach(size_t rider);

  /// Gives the impacts that are faster than `least_speed`, if there is one.
  std::vector<Impact> step(std::optional<double> least_speed);
  /// Moves the clock on, once the step's impacts have been dealt with.
  void end_step() { ++step_; }
  void begin_stage() { stage_step_ = step_; }

 private:
  struct Chunk {
    std::vector<uint32_t> pieces;
    double strength = 0;  // m/s
  };

  struct PieceState {
    bool is_held = true;
    float scale = 1;
    size_t company = 1;
    Id<Chunk> chunk;
    Id<Body> host;
    std::vector<uint32_t> riders;
  };

  [[nodiscard]] size_t host_of(size_t piece) const {
    return is_rider(piece) ? states_[piece].host.index : piece;
  }

  const Setup& setup_;
  double step_seconds_;
  World world_;
  std::vector<PieceState> states_;
  std::vector<Chunk> chunks_;
  std::vector<Release> releases_;
  std::vector<Push> pushes_;
  size_t changes_ = 0;
  long step_ = 0;
  long stage_step_ = 0;  // the first of this stage
};

/// How many steps of that length it takes to reach `time`.
[[nodiscard]] long steps_in(double time, double step_seconds);

}  // namespace vatbake::sim
