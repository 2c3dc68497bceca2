// The cloth among all that acts on it: its pins, gravity, the wind and the obstacles.
#pragma once

#include "sim/cloth/puppet.h"
#include "sim/cloth/solver/air.h"

namespace vatbake::sim {

class ClothStage {
 public:
  /// The cloth starts still, where `motions` put it. The garment and the puppet must outlive it.
  ClothStage(const Garment& garment, const ClothPhysics& physics, const Shot& shot,
             const Puppet& puppet, uint64_t seed, std::vector<Mat4> motions);

  [[nodiscard]] int ticks_in_frame() const { return ticks_in_frame_; }

  /// One tick, which ends at `time` with the nodes at `motions`. `posed_share` rises to 1 as the
  /// model leaves its rest pose, and gravity and wind rise with it.
  void tick(double time, std::vector<Mat4> motions, double posed_share);

  [[nodiscard]] ClothSolver& solver() { return solver_; }
  [[nodiscard]] const ContactFinder& obstacles() const { return finder_; }

 private:
  void add_leashes(std::span<const Vec3> last_targets);

  const Garment& garment_;
  const Puppet& puppet_;
  int ticks_in_frame_;
  double tick_seconds_;
  double gravity_;
  double tether_slack_;  // the most that a path to a pin can be, as a multiple of its length
  bool is_loop_;
  std::vector<PinPath> paths_;
  std::vector<Mat4> motions_;
  ClothLoads loads_;
  ClothSolver solver_;
  ContactFinder finder_;
  WindField wind_;
  bool is_wind_even_;  // the same at every place
  Airflow air_;
};

}  // namespace vatbake::sim
