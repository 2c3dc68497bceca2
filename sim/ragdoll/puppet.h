// A doll in a Bullet world. Poses go in and out as each segment's bone in the model's space.
#pragma once

#include <memory>

#include "sim/fields/ground.h"
#include "sim/ragdoll/doll.h"

namespace vatbake::sim {

class Puppet {
 public:
  /// It starts in `pose`, moving as it would to reach `next` in `seconds`.
  Puppet(std::span<const Segment> segments, const Pose& pose, const Pose& next, double seconds,
         const Ground& ground, double friction, double rig_size);
  Puppet(const Puppet&) = delete;
  Puppet& operator=(const Puppet&) = delete;
  ~Puppet();

  void add_velocity(size_t segment, const Vec3& velocity);

  /// Each joint's motor pulls toward its angles in `goal`.
  void step(double seconds, const Pose& goal, double strength);

  [[nodiscard]] Pose pose() const;

 private:
  struct World;
  std::unique_ptr<World> world_;
};

}  // namespace vatbake::sim
