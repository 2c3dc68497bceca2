// Takes chains from tick to tick: substeps, teleports and the pre-roll.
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
  Player(Stepper stepper, const DriveView& first, double tick, const SolverSettings& settings);

  /// Brings the bodies to rest in a still pose, however slowly they would get there by themselves.
  void settle(const DriveView& drive);

  /// Settles into the first pose, while that travels as it does at the start of the clip.
  void preroll(const DriveView& first, const DriveView& second);

  /// Stops early at a checkpoint that matches the pass `before`, as the rest would repeat it.
  Pass play(const Drives& drives, const Pass& before = {});

  /// Moves each chain with its root, so that a jump does not make it swing.
  void teleport(const DriveView& from, const DriveView& to);

  /// If a loop is creeping steadily toward a cycle that repeats, goes straight there and returns
  /// true. The two are the bodies as the last cycle started, and the one before it.
  bool skip_creep(std::span<const BodyState> last, std::span<const BodyState> earlier,
                  const DriveView& drive);

  [[nodiscard]] ChainMotion motion_of(Pass pass) const;

  /// How far the state is from an earlier one, in radians, counting a tenth of a second of speed.
  [[nodiscard]] double distance_from(std::span<const BodyState> earlier) const;

  [[nodiscard]] const std::vector<BodyState>& bodies() const { return state_.bodies; }
  [[nodiscard]] double simulated() const { return simulated_; }

 private:
  void place(const DriveView& drive);
  void halt();
  [[nodiscard]] double kinetic_energy() const;
  [[nodiscard]] bool is_teleport(const DriveView& from, const DriveView& to) const;
  void advance(const DriveView& from, const DriveView& to, double time, SolveReport& report);
  size_t fall(const DriveView& drive, size_t most, SolveReport& report);
  void note_cap(double time, SolveReport& report) const;
  Checkpoint play_to_checkpoint(const Drives& drives, size_t first,
                                std::vector<Transform>& deviations);
  [[nodiscard]] double pace() const;
  [[nodiscard]] double substeps_wanted() const;
  bool substep(const DriveView& from, const DriveView& to, int count, bool must_finish);

  Stepper stepper_;
  double tick_;
  double teleport_cosine_;  // of half the most that a root turns in a tick
  SolverSettings settings_;
  Stepper::State state_;
  Stepper::State saved_;
  Drive from_;
  Drive to_;
  double simulated_ = 0;
};

}  // namespace vatbake::sim
