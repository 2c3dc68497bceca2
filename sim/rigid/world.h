// A Bullet world of pieces, with the tuned collision plugged in. Metres and seconds go in and out.
#pragma once

#include <memory>
#include <optional>
#include <span>

#include "sim/rigid/floor.h"
#include "sim/scene/body.h"
#include "sim/scene/motion.h"

namespace vatbake::sim {

enum class Quality { draft, normal, high };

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
  Quality quality = Quality::normal;
  std::optional<double>
      hidden_below;  // m; pieces that are both wholly below this pass through each other
};

/// The length that the world takes as its unit: the median piece's diameter.
[[nodiscard]] double typical_size(std::span<const Body> bodies);

struct Substance {
  double density = 1;  // against the others'
  std::optional<double> friction;
  std::optional<double> bounce;
};

/// Two bodies that meet in the step just taken.
struct Impact {
  std::array<size_t, 2> bodies;  // the floor is one past the last
  Vec3 point;
  double speed = 0;  // m/s, of closing
};

class World {
 public:
  /// Every body starts held: it collides, but does not move. The first `pieces` set the scale.
  World(std::span<const Body> bodies, std::span<const Substance> substances, size_t pieces,
        const std::optional<Floor>& floor, const PhysicsSettings& physics, double step_seconds);
  World(const World&) = delete;
  World& operator=(const World&) = delete;
  ~World();

  void release(size_t body);
  void add_velocity(size_t body, const Vec3& linear, const Vec3& angular);
  [[nodiscard]] Vec3 velocity(size_t body) const;

  /// Takes a body out of play, until it takes over from another.
  void park(size_t body);

  /// Frees a parked body where it is within `whole`, moving as that does there.
  void take_over(size_t body, size_t whole);

  /// Carries a held body from one placement to another in the next step. Nothing can stop it.
  void drive(size_t body, const Placement& from, const Placement& to);

  /// Gives the impacts faster than `least_speed`, if there is one.
  std::vector<Impact> step(std::optional<double> least_speed);

  /// About the centre of mass. Exactly the rest placement while the body is held.
  [[nodiscard]] Placement placement(size_t body) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace vatbake::sim
