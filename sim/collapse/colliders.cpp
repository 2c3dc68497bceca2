#include "sim/collapse/colliders.h"

namespace vatbake::sim {
namespace {

class Colliders : public Force {
 public:
  explicit Colliders(std::span<const MovingCollider> colliders) : colliders_(colliders) {}

  void forecast(Forecast& forecast) const override {
    for (const auto& [body, motion] : colliders_)
      forecast.busy_until =
          std::max(forecast.busy_until, static_cast<double>(motion.frames) / motion.fps);
  }

  void start(Assembly& assembly) override {
    for (const MovingCollider& collider : colliders_)
      ids_.push_back(assembly.world().add(collider.body, {}));
  }

  void before_step(Assembly& assembly) override {
    for (size_t i = 0; i < colliders_.size(); ++i) {
      const Motion& motion = colliders_[i].motion;
      const double now = assembly.time();
      const Placement from = placement_at(motion, 0, now * motion.fps);
      const Placement to = placement_at(motion, 0, (now + assembly.step_seconds()) * motion.fps);
      if (from != Placement() || to != Placement()) assembly.world().drive(ids_[i], from, to);
    }
  }

 private:
  std::span<const MovingCollider> colliders_;
  std::vector<BodyId> ids_;
};

}  // namespace

Settings settings_of(ColliderMotion& /*motion*/) {
  return {};
}

std::unique_ptr<Force> make_force(const ColliderMotion& /*motion*/, const Setup& setup,
                                  Notes& /*notes*/) {
  return std::make_unique<Colliders>(setup.building.colliders);
}

}  // namespace vatbake::sim
