// A ragdoll in a Bullet world. A pose here has one transform for each segment: that of its bone, in
// the model's space.
#pragma once

#include <memory>

#include "sim/fields/ground.h"
#include "sim/ragdoll/ragdoll.h"

namespace vatbake::sim {

class RagdollWorld {
 public:
  /// It starts in `pose`, moving as it would to reach `next` in `seconds`.
  RagdollWorld(std::span<const Segment> segments, const Pose& pose, const Pose& next,
               double seconds, const Ground& ground, double friction, double rig_size);
  RagdollWorld(const RagdollWorld&) = delete;
  RagdollWorld& operator=(const RagdollWorld&) = delete;
  ~RagdollWorld();

  void add_velocity(size_t segment, const Vec3& velocity);

  /// Each joint's motor pulls toward its angles in `goal`.
  void step(double seconds, const Pose& goal, double strength);

  [[nodiscard]] Pose pose() const;

 private:
  struct Physics;
  std::unique_ptr<Physics> physics_;
};

}  // namespace vatbake::sim
