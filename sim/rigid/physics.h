// The settings of the rigid-body world.
#pragma once

#include <optional>

#include "sim/geometry/math.h"
#include "sim/scene/made_of.h"
#include "sim/settings/setting.h"

namespace vatbake::sim {

enum class Quality { draft, normal, high };

struct PhysicsSettings {
  double gravity_scale = 0.5;      // of Earth's; less makes things look bigger
  double friction = 0.5;           // the coefficient between two pieces; more makes steeper heaps
  double ground_friction = 0.8;    // and between a piece and the ground
  double bounce = 0;               // the share of an impact's speed that comes back
  double linear_damping = 0;       // the share of speed lost in a second
  double angular_damping = 0.1;    // the share of spin lost in a second
  double max_spin = 720 * degree;  // rad/s; faster turns strobe between frames
  std::optional<int> substeps;     // a frame; more lessens overlap in hard impacts
  std::optional<int> iterations;   // of the solver in a substep; more firms up deep piles
  Quality quality = Quality::normal;
  bool skips_hidden = false;  // pieces that are both below the ground level pass through each other
};

[[nodiscard]] Settings settings_of(PhysicsSettings& physics);

/// How long it takes to fall that many metres from rest. Infinite with no gravity.
[[nodiscard]] double fall_seconds(const PhysicsSettings& physics, double height);

/// What one body is made of. What is left unset is as the world's settings say.
struct Substance {
  double density = 1;  // only its ratio to the others' matters
  std::optional<double> friction;
  std::optional<double> bounce;
  double grip = 1;  // multiplies the world's friction, if it has none of its own
  MadeOf made_of = MadeOf::stone;
  bool is_soft = false;  // like leaves, which other pieces fall through
};

}  // namespace vatbake::sim
