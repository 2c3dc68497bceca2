// Takes a chain from tick to tick: substeps, teleports and the pre-roll.
#pragma once

#include "sim/bones/chain.h"

namespace vatbake::sim {

/// The bodies after some ticks of a pass, and the worst figures since the checkpoint before.
struct Checkpoint {
  std::vector<BodyState> bodies;
  SolveReport report;
};

/// The result of playing once through a take.
struct Pass {
  std::vector<Transform> deviations;
  std::vector<Checkpoint> checkpoints;
  bool has_converged = false;  // with the pass before, from which its remainder was copied
};

class Player {
 public:
  Player(Stepper stepper, const Drive& first, double tick, const SolverSettings& settings);

  /// Settles into the first pose, while that travels as it does at the start of the clip.
  void preroll(const Drive& first, const Drive& second);

  /// Stops early at a checkpoint that matches the pass `before`, as the rest would repeat it.
  Pass play(std::span<const Drive> drives, const Pass& before = {});

  /// Moves the whole chain with its root, so that a jump does not make it swing.
  void teleport(const Drive& from, const Drive& to);

  [[nodiscard]] ChainMotion motion_of(Pass pass) const;

  /// How far the state is from an earlier one, in radians, counting a tenth of a second of speed.
  [[nodiscard]] double distance_from(std::span<const BodyState> earlier) const;

  [[nodiscard]] const std::vector<BodyState>& bodies() const { return state_.bodies; }
  [[nodiscard]] double simulated() const { return simulated_; }

 private:
  /// A row that carries a link's tension.
  struct TensionRow {
    size_t row;
    double vibration;  // the link's sideways frequency squared, in (rad/s)² for each newton
  };

  void place(const Drive& drive, const Vec3& velocity);
  [[nodiscard]] bool is_teleport(const Drive& from, const Drive& to) const;
  void advance(const Drive& from, const Drive& to, SolveReport& report);
  Checkpoint play_to_checkpoint(std::span<const Drive> drives, size_t first,
                                std::vector<Transform>& deviations);
  [[nodiscard]] double substeps_wanted() const;
  bool substep(const Drive& from, const Drive& to, int count, bool must_finish);
  void measure(SolveReport& report) const;

  Stepper stepper_;
  std::vector<TensionRow> tension_rows_;
  double tick_;
  SolverSettings settings_;
  Stepper::State state_;
  Stepper::State saved_;
  Drive from_;
  Drive to_;
  double simulated_ = 0;
};

}  // namespace vatbake::sim
