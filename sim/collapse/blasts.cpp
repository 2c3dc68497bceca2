#include "sim/collapse/blasts.h"

#include "sim/settings/codecs.h"

namespace vatbake::sim {
namespace {

void set_off(const Blast& blast, Assembly& assembly) {
  for (size_t i = 0; i < assembly.setup().pieces(); ++i) {
    const Vec3 center = assembly.center(i);
    const std::optional<double> speed = speed_at(blast, center);
    if (!speed) continue;
    if (blast.frees) assembly.release(i);
    assembly.strike(assembly.carrier(i), *speed);
    assembly.push(i, (center - blast.position).normalized() * *speed);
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
