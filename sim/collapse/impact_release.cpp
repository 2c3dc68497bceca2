#include "sim/collapse/impact_release.h"

#include "sim/settings/codecs.h"

namespace vatbake::sim {
namespace {

class ImpactRelease : public Force {
 public:
  explicit ImpactRelease(double speed) : speed_(speed) {}

  void forecast(Forecast& forecast) const override { forecast.may_free_any(); }
  [[nodiscard]] std::optional<double> least_impact() const override { return speed_; }

  void on_impact(Assembly& assembly, const Impact& impact) override {
    for (const BodyId body : impact.bodies) {
      const std::optional<size_t> piece = assembly.piece_of(body);
      if (impact.speed > speed_ && piece && assembly.is_held(*piece)) assembly.release(*piece);
    }
  }

 private:
  double speed_;
};

}  // namespace

Settings settings_of(ImpactReleaseSettings& release) {
  using namespace codec;
  return {
      {"release.impact", release.speed, or_none(number(0, 1e4, metres_a_second)),
       "Frees a held piece that is hit faster than this. Less lets the damage spread further."}};
}

std::unique_ptr<Force> make_force(const ImpactReleaseSettings& release, const Setup& /*setup*/,
                                  Notes& /*notes*/) {
  return release.speed ? std::make_unique<ImpactRelease>(*release.speed) : nullptr;
}

}  // namespace vatbake::sim
