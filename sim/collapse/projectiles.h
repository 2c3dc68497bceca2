// Balls that are thrown at the building.
#pragma once

#include "sim/collapse/force.h"

namespace vatbake::sim {

struct Projectile {
  Vec3 target{0};              // m
  Vec3 direction{0, 0, -1};    // as it reaches the target
  double speed = 20;           // m/s, there
  double size = 0.5;           // m across
  std::optional<double> mass;  // kg
  double time = 0.3;           // s, when it would reach the target
  bool is_baked = false;
};

struct ProjectileSettings {
  std::vector<Projectile> projectiles;
};

/// Where it is at rest, which is where it is thrown from.
[[nodiscard]] Body body_of(const Projectile& projectile, const Vec3& start);

[[nodiscard]] Settings settings_of(Projectile& projectile);
[[nodiscard]] Settings settings_of(ProjectileSettings& settings);
[[nodiscard]] std::unique_ptr<Force> make_force(const ProjectileSettings& settings,
                                                const Setup& setup, Notes& notes);

}  // namespace vatbake::sim
