// An explosion: a sudden push outward from a point.
#pragma once

#include "sim/geometry/math.h"
#include "sim/scene/made_of.h"
#include "sim/settings/setting.h"

namespace vatbake::sim {

struct Blast {
  double time = 0;     // s
  Vec3 position{0};    // m
  double speed = 5;    // m/s, outward, at its centre
  double radius = 3;   // m, where it has died away
  double falloff = 1;  // the power of the share of the radius that is left
  bool frees = true;
  std::optional<Vec3> direction;
  double cone = 45 * degree;  // rad, from the direction to the cone's side
  double chaos = 0;
  std::optional<MadeOf> only;
};

[[nodiscard]] Settings settings_of(Blast& blast);

/// The speed that it gives to something at that point, or nothing beyond its reach.
[[nodiscard]] std::optional<double> speed_at(const Blast& blast, const Vec3& point);

/// The way that it throws something at that point.
[[nodiscard]] Vec3 way_at(const Blast& blast, const Vec3& point);

}  // namespace vatbake::sim
