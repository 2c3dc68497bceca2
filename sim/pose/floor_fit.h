// Keeps a body out of the floor, in a pose that was made for a slimmer one.
#pragma once

#include "sim/pose/humanoid.h"
#include "sim/pose/take.h"

namespace vatbake::sim {

class FloorFit {
 public:
  /// The rig must be a whole humanoid.
  FloorFit(const Rig& rig, const BodyParts& parts);

  /// Bends the waist and raises the hips, by the least that brings the trunk and the head above the
  /// floor. Returns how far the hips rose, in metres.
  double lift_out(Take& take, size_t tick) const;

 private:
  /// Points on the skin of one bone, in its axes.
  struct Bulk {
    size_t bone = 0;
    std::vector<Vec3> points;
  };

  [[nodiscard]] Vec3 least_correction(const Take& take, size_t tick) const;

  const Rig& rig_;
  size_t hips_;
  size_t waist_;
  std::vector<Bulk> bulks_;
};

}  // namespace vatbake::sim
