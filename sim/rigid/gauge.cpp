#include "sim/rigid/gauge.h"

#include "sim/rigid/collision/separation.h"
#include "sim/rigid/world.h"

namespace vatbake::sim {

struct Gauge::State {
  double unit = 1;  // m
  std::vector<Vec3> centers;
  std::vector<std::vector<Hull>> hulls;
};

Gauge::Gauge(std::span<const Body> bodies) : state_(std::make_unique<State>()) {
  state_->unit = typical_size(bodies);
  for (const Body& body : bodies) {
    const Mat4 to_body = compose(body.mass.center, {}, Vec3(state_->unit)).inverse();
    state_->centers.push_back(body.mass.center);
    std::vector<Hull>& hulls = state_->hulls.emplace_back();
    for (const Polytope& hull : body.hulls) hulls.push_back(make_hull(hull, to_body));
  }
}

Gauge::~Gauge() = default;

std::optional<Gap> Gauge::gap(size_t a, const Placement& placement_a, size_t b,
                              const Placement& placement_b, double within) const {
  const auto& [unit, centers, hulls] = *state_;
  const Quat to_b = ~Quat(placement_b.rotation).normalized();
  const Vec3 apart = centers[a] - centers[b] + Vec3(placement_a.offset) - Vec3(placement_b.offset);
  const btTransform a_to_b(to_bullet(to_b * Quat(placement_a.rotation).normalized()),
                           to_bullet(rotate(to_b, apart) / unit));
  const auto enough = static_cast<float>(within / unit);
  std::optional<Gap> least;
  for (const Hull& hull_a : hulls[a]) {
    for (const Hull& hull_b : hulls[b]) {
      if ((a_to_b * hull_a.center).distance(hull_b.center) > hull_a.radius + hull_b.radius + enough)
        continue;
      Separation separation;
      update_separation({hull_a, hull_b, a_to_b}, enough, separation);
      if (separation.gap <= enough && (!least || separation.gap * unit < least->distance))
        least = {separation.gap * unit, rotate(~to_b, from_bullet(separation.axis))};
    }
  }
  return least;
}

}  // namespace vatbake::sim
