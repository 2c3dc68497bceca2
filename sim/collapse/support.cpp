#include "sim/collapse/support.h"

#include "sim/settings/codecs.h"
#include "sim/structure/neighbours.h"

namespace vatbake::sim {
namespace {

class Support : public Force {
 public:
  explicit Support(const Setup& setup)
      : neighbours_(neighbours_of(setup.building.bodies, setup.touching())) {
    for (size_t i = 0; i < setup.pieces(); ++i) {
      const double lowest = bounds_of(setup.building.bodies[i]).min.y;
      is_anchor_.push_back(setup.is_pinned[i] || lowest < setup.ground_level + setup.touching());
    }
  }

  void forecast(Forecast& forecast) const override { forecast.may_free_any(); }

  void before_step(Assembly& assembly) override {
    // Until something is freed, even a piece that floats in the model stays where it is.
    if (assembly.releases().size() == releases_seen_) return;
    std::vector<bool> is_held(is_anchor_.size());
    for (size_t i = 0; i < is_held.size(); ++i) is_held[i] = assembly.is_held(i);
    const std::vector<bool> stands = supported(neighbours_, is_anchor_, is_held);
    releases_seen_ = assembly.releases().size();
    for (size_t i = 0; i < stands.size(); ++i) {
      if (!stands[i] && is_held[i]) assembly.release(i);
    }
  }

 private:
  Neighbours neighbours_;
  std::vector<bool> is_anchor_;
  size_t releases_seen_ = 0;
};

}  // namespace

Settings settings_of(SupportSettings& support) {
  return {{"release.support", support.is_needed, codec::boolean(),
           "Frees each held piece that has no path of touching pieces to the ground or to a pinned "
           "piece. It does not weigh loads, so an overhang stands."}};
}

std::unique_ptr<Force> make_force(const SupportSettings& support, const Setup& setup,
                                  Notes& /*notes*/) {
  // A structure frees what has no support too, and keeps it in sections.
  return support.is_needed && !setup.bears_load ? std::make_unique<Support>(setup) : nullptr;
}

}  // namespace vatbake::sim
