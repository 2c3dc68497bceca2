#include "sim/collapse/projectiles.h"

#include "sim/settings/codecs.h"

namespace vatbake::sim {
namespace {

constexpr double stone_density = 2400;  // kg/m³
constexpr int ball_faces = 80;
constexpr double longest_flight = 1.5;  // of the model's size, before it reaches its target
constexpr double spent_speed = 0.25;    // of what it had; slower, it frees nothing more

struct Flight {
  Projectile projectile;
  double start = 0;  // s
  Vec3 velocity{0};  // then
  Body body;
  BodyId id;
  bool is_thrown = false;
};

class Projectiles : public Force {
 public:
  Projectiles(std::span<const Projectile> projectiles, const Setup& setup) {
    for (const Projectile& each : projectiles) {
      const double seconds =
          std::min(each.time, longest_flight * longest_side(setup.building.bounds) / each.speed);
      const Vec3 gravity(0, -setup.gravity, 0);
      const Vec3 velocity = each.direction.normalized() * each.speed - gravity * seconds;
      const Vec3 start = each.target - velocity * seconds - gravity * (seconds * seconds / 2);
      flights_.push_back({each, each.time - seconds, velocity, body_of(each, start)});
    }
  }

  void forecast(Forecast& forecast) const override {
    forecast.may_free_any();
    for (const Flight& flight : flights_)
      forecast.busy_until = std::max(forecast.busy_until, flight.projectile.time);
  }

  void start(Assembly& assembly) override {
    for (Flight& flight : flights_) {
      const std::optional<double>& mass = flight.projectile.mass;
      flight.id = assembly.world().add(
          flight.body, {.density = mass ? *mass / stone_density / flight.body.mass.volume
                                        : traits_of(MadeOf::metal).density});
      assembly.world().park(flight.id);
    }
  }

  void before_step(Assembly& assembly) override {
    for (Flight& flight : flights_) {
      const long age = assembly.steps_since(flight.start);
      if (age == 0) {
        flight.is_thrown = true;
        assembly.world().release(flight.id);
        assembly.world().add_velocity(flight.id, flight.velocity, Vec3(0));
      }
      if (age >= 0 && !assembly.setup().bears_load) free_ahead(flight, assembly);
    }
  }

  void record(Assembly& assembly, Motion& thrown) const override {
    for (const Flight& flight : flights_) {
      if (!flight.projectile.is_baked) continue;
      if (thrown.frames == 0) thrown.pivots.push_back(flight.body.mass.center);
      thrown.placements.push_back(assembly.world().placement(flight.id));
      if (!flight.is_thrown) thrown.placements.back().scale = 0;
    }
  }

 private:
  /// With no structure, a held piece would stop it dead. So it frees those that it is about to hit.
  static void free_ahead(const Flight& flight, Assembly& assembly) {
    const Vec3 velocity = assembly.world().velocity(flight.id);
    if (velocity.length() < spent_speed * flight.projectile.speed) return;
    const Setup& setup = assembly.setup();
    const Vec3 center =
        flight.body.mass.center + Vec3(assembly.world().placement(flight.id).offset);
    const double reach =
        0.7 * flight.projectile.size + 2 * velocity.length() * assembly.step_seconds();
    const auto is_in_reach = [&](const Polytope& hull) {
      return std::ranges::all_of(hull.faces, [&](const Polytope::Face& face) {
        return face.plane.distance(center) < reach;
      });
    };
    for (size_t i = 0; i < setup.pieces(); ++i) {
      if (!assembly.is_held(i) || std::ranges::none_of(setup.building.bodies[i].hulls, is_in_reach))
        continue;
      assembly.release(i);
      assembly.ease_out(i);
    }
  }

  std::vector<Flight> flights_;
};

}  // namespace

Body body_of(const Projectile& projectile, const Vec3& start) {
  Polytope ball = box_polytope(grown(start, projectile.size));
  for (int i = 0; i < ball_faces; ++i) {
    const double height = 1 - 2 * (i + 0.5) / ball_faces;
    const double angle = i * pi * (3 - std::sqrt(5.0));  // the golden angle spreads them evenly
    const Vec3 normal = Vec3(std::cos(angle), 0, std::sin(angle)) * std::sqrt(1 - height * height) +
                        Vec3(0, height, 0);
    clip(ball, {normal, normal.dot(start) + projectile.size / 2});
  }
  return {mass_properties(std::span(&ball, 1)), {ball}};
}

Settings settings_of(Projectile& projectile) {
  using namespace codec;
  return {
      {"target", projectile.target, vec3(-far, far, metres), "The point that it is aimed at."},
      {"direction", projectile.direction, direction(),
       "The way that it flies as it reaches the target."},
      {"speed", projectile.speed, number(1e-3, 1e4, metres_a_second),
       "How fast it flies as it reaches the target."},
      {"size", projectile.size, number(1e-4, far, metres), "The ball's diameter."},
      {"mass", projectile.mass, or_auto(number(1e-6, 1e12, {"kg"})),
       "Its mass; by default that of solid iron. A cubic metre of stone pieces weighs 2,400 kg."},
      {"time", projectile.time, number(0, an_hour, seconds),
       "When it reaches the target, if nothing is in its way."},
      {"bake", projectile.is_baked, boolean(), "Puts the ball into the bake, as one more piece."},
  };
}

Settings settings_of(ProjectileSettings& settings) {
  return {Setting("projectile", settings.projectiles, codec::list_of(codec::table_of<Projectile>()),
                  "Balls that are thrown at the model. With structure, its strength decides what "
                  "gives way. Without, a ball frees what it hits.")
              .shown_as("[[projectile]]\ntarget = [0, 2, 0]\nspeed = 15\nsize = 0.6\nbake = true")};
}

std::unique_ptr<Force> make_force(const ProjectileSettings& settings, const Setup& setup,
                                  Notes& /*notes*/) {
  return settings.projectiles.empty() ? nullptr
                                      : std::make_unique<Projectiles>(settings.projectiles, setup);
}

}  // namespace vatbake::sim
