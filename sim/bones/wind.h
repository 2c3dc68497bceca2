// Moving air, with gusts and blasts.
#pragma once

#include "sim/bones/settings.h"
#include "sim/pose/scope.h"

namespace vatbake::sim {

class Air {
 public:
  Air(std::span<const Wind> winds, const Scope& scope);

  /// In m/s, at a point of the model's space.
  [[nodiscard]] Vec3 velocity(const Vec3& point, size_t tick) const;

 private:
  struct Source {
    Wind wind;
    std::vector<double> speeds;
    std::vector<Vec3> centers;
    std::array<Noise, 3> gusts;  // along it, and across it both ways
  };

  std::vector<Source> sources_;
  double step_;
};

}  // namespace vatbake::sim
