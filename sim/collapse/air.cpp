// Linear drag, integrated exactly over a step h:
//
//   Δv = (wind − v) · (1 − exp(−k h)),   k = drag · (median size / own size) / density
//
// as drag goes with a piece's area, and its mass with its volume and density.
#include "sim/collapse/air.h"

#include "sim/settings/codecs.h"

namespace vatbake::sim {
namespace {

class AirDrag : public Force {
 public:
  AirDrag(double drag, WindField wind) : drag_(drag), wind_(std::move(wind)) {}

  void before_step(Assembly& assembly) override {
    for (size_t i = 0; i < assembly.setup().pieces(); ++i) {
      const Vec3 velocity = assembly.velocity_of(i);
      if (assembly.is_held(i) || velocity == Vec3(0)) continue;  // wind wakes nothing
      const Building& building = assembly.setup().building;
      const double size =
          diameter_of(building.bodies[i]) * std::cbrt(static_cast<double>(assembly.company_of(i)));
      const double rate =
          drag_ * assembly.setup().piece_size / (size * building.substances[i].density);
      const Vec3 wind = wind_.velocity(assembly.center(i), assembly.time());
      assembly.push(i, (wind - velocity) * -std::expm1(-rate * assembly.step_seconds()));
    }
  }

 private:
  double drag_;
  WindField wind_;
};

}  // namespace

Settings settings_of(AirSettings& air) {
  using namespace codec;
  return {
      {"air.drag", air.drag, number(0, 100, {"a second"}),
       "How quickly a piece of median size takes up the wind's speed. Smaller and lighter pieces "
       "do so sooner. With 0, there is no air."},
      {"air.wind", air.steady_wind, vec3(-1e3, 1e3, metres_a_second),
       "The velocity of a steady wind. It moves pieces only if air.drag is above 0."},
      Setting("wind", air.winds,
              list_of(such_that(table_of<Wind>(), "whose values are numbers or keys", is_keyed)),
              "Winds with gusts, which add to air.wind. They move pieces only if air.drag is above "
              "0.")
          .shown_as("[[wind]]\nspeed = 6\ndirection = [1, 0, 0]"),
  };
}

std::unique_ptr<Force> make_force(const AirSettings& air, const Setup& setup, Notes& notes) {
  std::vector<Wind> winds = air.winds;
  if (air.steady_wind != Vec3(0))
    winds.push_back(
        {.speed = constant(air.steady_wind.length()), .direction = air.steady_wind, .gusts = 0});
  if (air.drag > 0) return std::make_unique<AirDrag>(air.drag, WindField(winds, setup.seed, 0));
  if (!winds.empty()) notes.warn("no_drag", "Wind acts through air.drag, which is 0. Try 0.5.");
  return nullptr;
}

}  // namespace vatbake::sim
