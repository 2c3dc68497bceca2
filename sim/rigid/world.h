// A Bullet world of pieces, with the tuned collision plugged in. Metres and seconds go in and out.
#pragma once

#include <memory>
#include <optional>
#include <span>

#include "sim/rigid/floor.h"
#include "sim/scene/body.h"
#include "sim/scene/motion.h"

namespace vatbake::sim {

struct PhysicsSettings {
  double gravity_scale = 0.5;      // of Earth's; less makes things look bigger
  double friction = 0.5;           // the coefficient between two pieces; more makes steeper heaps
  double floor_friction = 0.8;     // and between a piece and the floor
  double bounce = 0;               // the share of an impact's speed that comes back
  double linear_damping = 0;       // the share of speed lost in a second
  double angular_damping = 0.1;    // the share of spin lost in a second
  double max_spin = 720 * degree;  // rad/s; faster turns strobe between frames
  std::optional<int> substeps;     // a frame; more lessens overlap in hard impacts
  std::optional<int> iterations;   // of the solver in a substep; more firms up deep piles
};

/// The length that the world takes as its unit: the median piece's diameter.
[[nodiscard]] double typical_size(std::span<const Body> bodies);

class World {
 public:
  /// Every piece starts held: it collides, but does not move.
  World(std::span<const Body> bodies, const std::optional<Floor>& floor,
        const PhysicsSettings& physics, double step_seconds);
  World(const World&) = delete;
  World& operator=(const World&) = delete;
  ~World();

  void release(size_t piece);
  void add_velocity(size_t piece, const Vec3& linear, const Vec3& angular);
  void step();

  /// About the centre of mass. Exactly the rest placement while the piece is held.
  [[nodiscard]] Placement placement(size_t piece) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace vatbake::sim
