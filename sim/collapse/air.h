// Drags free pieces toward the wind's velocity.
#pragma once

#include "sim/collapse/force.h"
#include "sim/fields/wind.h"

namespace vatbake::sim {

struct AirSettings {
  double drag = 0;      // 1/s, for the median piece; smaller and lighter ones feel more
  Vec3 steady_wind{0};  // m/s
  std::vector<Wind> winds;
};

[[nodiscard]] Settings settings_of(AirSettings& air);
[[nodiscard]] std::unique_ptr<Force> make_force(const AirSettings& air, const Setup& setup,
                                                Notes& notes);

}  // namespace vatbake::sim
