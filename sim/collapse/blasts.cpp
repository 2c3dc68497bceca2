#include "sim/collapse/blasts.h"

#include "sim/geometry/sampling.h"
#include "sim/settings/codecs.h"

namespace vatbake::sim {
namespace {

bool is_chosen(const Blast& blast, const Setup& setup, size_t piece) {
  return !blast.only || *blast.only == setup.building.substances[piece].made_of;
}

void set_off(const Blast& blast, Assembly& assembly) {
  const Setup& setup = assembly.setup();
  for (size_t i = 0; i < setup.pieces(); ++i) {
    const Vec3 center = assembly.center(i);
    const std::optional<double> speed = speed_at(blast, center);
    if (!speed || !is_chosen(blast, setup, i)) continue;
    if (blast.frees) {
      const bool was_fixed = assembly.is_held(i) || assembly.carrier(i) != BodyId(i);
      assembly.release(i);
      if (was_fixed && !assembly.is_held(i) && assembly.company_of(i) == 1) assembly.ease_out(i);
    }
    assembly.strike(i, *speed);
    Random random(setup.seed + 3, i);
    const double radius = std::max(diameter_of(setup.building.bodies[i]), setup.piece_size) / 2;
    const Vec3 velocity =
        (way_at(blast, center) + random_direction(random) * (0.35 * blast.chaos)) * *speed;
    assembly.push(i, velocity, random_direction(random) * (0.6 * blast.chaos * *speed / radius));
  }
}

class Blasts : public Force {
 public:
  explicit Blasts(std::vector<Blast> blasts) : blasts_(std::move(blasts)) {}

  void forecast(Forecast& forecast) const override {
    forecast.may_free_any();
    for (const Blast& blast : blasts_)
      forecast.busy_until = std::max(forecast.busy_until, blast.time);
  }

  void before_step(Assembly& assembly) override {
    for (const Blast& blast : blasts_) {
      if (assembly.steps_since(blast.time) == 0) set_off(blast, assembly);
    }
  }

 private:
  std::vector<Blast> blasts_;
};

}  // namespace

Settings settings_of(BlastSettings& settings) {
  return {Setting("blast", settings.blasts, codec::list_of(codec::table_of<Blast>()),
                  "Explosions. Each frees the pieces within its radius and throws them outward.")
              .shown_as("[[blast]]\ntime = 0.2\nposition = [0, 1, 2]\nspeed = 6\nradius = 3")};
}

std::unique_ptr<Force> make_force(const BlastSettings& settings, const Setup& /*setup*/,
                                  Notes& /*notes*/) {
  return settings.blasts.empty() ? nullptr : std::make_unique<Blasts>(settings.blasts);
}

}  // namespace vatbake::sim
