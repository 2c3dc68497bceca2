// Simulates one piece again, while all the others are driven along their paths.
#pragma once

#include "sim/revise/paths.h"

namespace vatbake::sim {

/// How a piece gets to where the simulation takes it over.
struct RunUp {
  PiecePath script;  // from the first frame
  Vec3 velocity{0};  // m/s, in the script's last frame
  Vec3 spin{0};      // rad/s
  /// From this frame on it digs in, so that a piece that was aimed stays where it lands.
  std::optional<size_t> brakes_from;
};

/// The script's own velocities, as it ends.
[[nodiscard]] RunUp run_up_of(PiecePath script, double fps);

struct ReplayWorld {
  std::optional<Ground> ground;
  PhysicsSettings physics;
  double fps = 30;
  std::vector<ClipRange> clips;  // at least one; each starts where the one before it ends
  bool ends_still = false;       // each clip does
};

class Replay {
 public:
  Replay(const Building& building, ReplayWorld setting);

  [[nodiscard]] PiecePath fly(size_t piece, const RunUp& run_up, const Paths& paths);

 private:
  void step_frame(size_t piece, size_t frame, const Paths& paths, double braking);
  void drive_colliders(double from, double to);

  const Building& building_;
  ReplayWorld setting_;
  int substeps_;
  World world_;
  std::vector<BodyId> colliders_;
  std::vector<bool> is_driven_;
};

}  // namespace vatbake::sim
