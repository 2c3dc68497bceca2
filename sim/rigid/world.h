// A Bullet world of pieces, with the tuned collision plugged in. Metres and seconds go in and out.
// A mass is a volume times a density, where stone's is 1.
#pragma once

#include <memory>
#include <span>

#include "sim/fields/ground.h"
#include "sim/rigid/collision/body_id.h"
#include "sim/rigid/physics.h"
#include "sim/scene/body.h"
#include "sim/scene/motion.h"

namespace vatbake::sim {

/// The length that the world takes as its unit: the median piece's diameter.
[[nodiscard]] double typical_size(std::span<const Body> bodies);

/// Two bodies that meet in the step just taken.
struct Impact {
  std::array<BodyId, 2> bodies;
  Vec3 point;
  double speed = 0;  // m/s, of closing
};

/// What one contact or tether did to a body that has a strength, in the step just taken.
struct Load {
  BodyId body;
  Vec3 point;
  Vec3 impulse;
  double crush = 0;  // m that it sank in, as the body bore all that it could
};

/// Holds two points together with up to that force, for one step.
struct Tether {
  std::array<BodyId, 2> bodies;  // either may be the ground
  std::array<Vec3, 2> points;
  double force = 0;
};

/// Every body starts held: it collides, but does not move.
class World {
 public:
  /// The pieces set the world's scale, and the id of each is its index. The ground has no mesh.
  World(std::span<const Body> pieces, std::span<const Substance> substances,
        const std::optional<Ground>& ground, const PhysicsSettings& physics, double step_seconds);
  World(const World&) = delete;
  World& operator=(const World&) = delete;
  ~World();

  /// Adds a body that is no piece, such as a collider.
  BodyId add(const Body& body, const Substance& substance);

  /// From now on, two bodies that are both wholly below this height pass through each other.
  void hide_below(double height);

  /// Lets a body move by itself. It may have been held, parked or in a section.
  void release(BodyId body);
  /// Lets bodies move as one rigid section, which keeps their momentum.
  void release_together(std::span<const BodyId> bodies);
  /// The body itself, unless it is in a section.
  [[nodiscard]] BodyId carrier(BodyId body) const;

  /// A section takes the momentum that this would give the body alone.
  void add_velocity(BodyId body, const Vec3& linear, const Vec3& angular);
  /// Sets the motion of the body and of its section, by the velocity at the body's centre.
  void set_velocity(BodyId body, const Vec3& linear, const Vec3& angular);
  [[nodiscard]] Vec3 velocity(BodyId body) const;
  [[nodiscard]] Vec3 spin(BodyId body) const;

  /// Takes a body out of play, until it is released.
  void park(BodyId body);
  void place(BodyId body, const Placement& placement);
  /// Carries a held or parked body from one placement to another in the next step. Nothing can stop
  /// it.
  void drive(BodyId body, const Placement& from, const Placement& to);

  /// For that long, the body slips `play` metres into what is held or in a section.
  void loosen(BodyId body, double play, double seconds);
  /// From now on it meets only the ground.
  void soften(BodyId body);
  /// The most force that one contact can put on the body. With none, there is no limit.
  void set_strength(BodyId body, std::optional<double> force);
  void tether(const Tether& tether);

  /// Gives the impacts faster than `least_speed`, if there is one.
  std::vector<Impact> step(std::optional<double> least_speed);
  [[nodiscard]] std::span<const Load> loads() const;

  /// About the centre of mass. Exactly the rest placement while the body is held.
  [[nodiscard]] Placement placement(BodyId body) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace vatbake::sim
