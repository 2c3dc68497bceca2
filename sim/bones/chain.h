// Plays a chain through a whole take, repeating a loop until it closes.
#pragma once

#include "sim/bones/stepper.h"

namespace vatbake::sim {

struct SolverSettings {
  int max_substeps = 64;      // in a tick
  double preroll = 1;         // s of settling before a clip that does not loop
  double max_loop_time = 20;  // s for which a loop is repeated, before what is left is blended out
  double teleport_speed = 0;  // m/s; a root that moves faster carries its chain along
};

/// Each is the worst of what was kept.
struct ChainReport {
  double stretch = 0;      // the joints' gaps together, as a share of the chain's length
  double limit_error = 0;  // rad
  double penetration = 0;  // m
  double blended = 0;      // rad, by which a loop failed to repeat
  int substeps = 1;
  size_t capped_ticks = 0;  // that wanted more substeps than they could have
  double simulated = 0;     // s, with the pre-roll and every repeat

  void include(const ChainReport& other);
};

struct ChainMotion {
  std::vector<Transform>
      deviations;  // as `deviation_of` gives them: a tick's links, then the next's
  ChainReport report;
};

/// `drives` are `tick` seconds apart.
[[nodiscard]] ChainMotion play_chain(Stepper stepper, std::span<const Drive> drives, double tick,
                                     bool loops, const SolverSettings& settings);

}  // namespace vatbake::sim
