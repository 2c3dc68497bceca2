// Takes a chain from tick to tick: substeps, teleports and the pre-roll.
#pragma once

#include "sim/bones/chain.h"

namespace vatbake::sim {

/// A stretch of a pass, and where it left the bodies.
struct Leg {
  std::vector<BodyState> bodies;
  SolveReport report;
};

/// Once through a take.
struct Pass {
  std::vector<Transform> deviations;
  std::vector<Leg> legs;
  bool has_rejoined = false;  // the pass before it, from which it took the rest
};

class Player {
 public:
  Player(Stepper stepper, const Drive& first, double tick, const SolverSettings& settings);

  /// Settles into the first pose, while that travels as it does at the start of the clip.
  void preroll(const Drive& first, const Drive& second);

  /// A pass that comes to the same state as the one `before` would only go on to repeat it.
  Pass play(std::span<const Drive> drives, const Pass& before = {});

  /// Moves the chain as its root jumps, so that it feels nothing.
  void carry(const Drive& from, const Drive& to);

  [[nodiscard]] ChainMotion motion_of(Pass pass) const;

  /// How far the state is from an earlier one, in radians, counting a tenth of a second of speed.
  [[nodiscard]] double distance_from(std::span<const BodyState> earlier) const;

  [[nodiscard]] const std::vector<BodyState>& bodies() const { return state_.bodies; }
  [[nodiscard]] double simulated() const { return simulated_; }

 private:
  /// A row that carries a link's tension.
  struct Slide {
    size_t row;
    double shiver;  // (rad/s)² for each newton
  };

  void place(const Drive& drive, const Vec3& velocity);
  [[nodiscard]] bool is_teleport(const Drive& from, const Drive& to) const;
  void advance(const Drive& from, const Drive& to, SolveReport& report);
  Leg play_leg(std::span<const Drive> drives, size_t first, std::vector<Transform>& deviations);
  [[nodiscard]] double substeps_wanted() const;
  bool substep(const Drive& from, const Drive& to, int count, bool must_finish);
  void measure(SolveReport& report) const;

  Stepper stepper_;
  std::vector<Slide> slides_;
  double tick_;
  SolverSettings settings_;
  Stepper::State state_;
  Stepper::State saved_;
  Drive from_;
  Drive to_;
  double simulated_ = 0;
};

}  // namespace vatbake::sim
