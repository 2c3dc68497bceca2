// Moving air, with gusts.
#pragma once

#include <span>

#include "sim/scene/signal.h"
#include "sim/settings/setting.h"

namespace vatbake::sim {

struct Wind {
  Signal speed = constant(5);  // m/s
  Vec3 direction{1, 0, 0};
  std::optional<Signal> center;    // of a wind that blows outward
  double radius = 5;               // m, at which that has died away
  double gusts = 0.4;              // as a share of the speed
  double gust_frequency = 0.8;     // Hz
  double start = 0;                // s
  std::optional<double> duration;  // s, of one puff that swells and dies
};

[[nodiscard]] Settings settings_of(Wind& wind);

/// Whether its signals are all keys, and name no parameter, bone or clip.
[[nodiscard]] bool is_keyed(const Wind& wind);

/// The sum of some winds.
class WindField {
 public:
  /// Every wind must be keyed. Gusts repeat after `period` seconds, unless that is 0.
  WindField(std::span<const Wind> winds, uint64_t seed, double period);

  /// In m/s, at a point of the model's space.
  [[nodiscard]] Vec3 velocity(const Vec3& point, double time) const;

 private:
  struct Gusty {
    Wind wind;
    std::array<Noise, 3> gusts;  // along it, and across it both ways
  };

  std::vector<Gusty> winds_;
};

}  // namespace vatbake::sim
