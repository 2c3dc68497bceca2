// A Bullet world of pieces, with the tuned collision plugged in. Metres and seconds go in and out.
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

/// Every body starts held: it collides, but does not move.
class World {
 public:
  /// The pieces set the world's scale, and the id of each is its index. The ground has no mesh.
  World(std::span<const Body> pieces, std::span<const Substance> substances,
        const std::optional<Ground>& ground, const PhysicsSettings& physics, double step_seconds);
  World(const World&) = delete;
  World& operator=(const World&) = delete;
  ~World();

  /// Its id is the next in turn.
  BodyId add(const Body& body, const Substance& substance);

  /// From now on, two bodies that are both wholly below this height pass through each other.
  void hide_below(double height);

  void release(BodyId body);
  void add_velocity(BodyId body, const Vec3& linear, const Vec3& angular);
  [[nodiscard]] Vec3 velocity(BodyId body) const;
  [[nodiscard]] Vec3 spin(BodyId body) const;

  /// Takes a body out of play, until it takes over from another.
  void park(BodyId body);
  /// Frees a parked body where it is within `whole`, moving as that does there.
  void take_over(BodyId body, BodyId whole);
  /// Carries a held body from one placement to another in the next step. Nothing can stop it.
  void drive(BodyId body, const Placement& from, const Placement& to);

  /// Gives the impacts faster than `least_speed`, if there is one.
  std::vector<Impact> step(std::optional<double> least_speed);

  /// About the centre of mass. Exactly the rest placement while the body is held.
  [[nodiscard]] Placement placement(BodyId body) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace vatbake::sim
