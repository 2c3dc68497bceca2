#include "sim/collapse/foliage.h"

#include "sim/geometry/point_tree.h"

namespace vatbake::sim {
namespace {

constexpr double shaking_speed =
    0.5;  // of √(g · the median piece's size); a harder stop sheds leaves

class Foliage : public Force {
 public:
  explicit Foliage(const Setup& setup)
      : shaking_speed_(shaking_speed * std::sqrt(2 * setup.usual_gravity() * setup.piece_size)) {}

  void start(Assembly& assembly) override {
    const Building& building = assembly.setup().building;
    std::vector<Vec3> corners;
    std::vector<size_t> owners;
    for (size_t i = 0; i < building.bodies.size(); ++i) {
      if (building.substances[i].is_soft) continue;
      for (const Polytope& hull : building.bodies[i].hulls)
        corners.insert(corners.end(), hull.vertices.begin(), hull.vertices.end());
      owners.resize(corners.size(), i);
    }
    const PointTree tree(std::move(corners));
    for (size_t i = 0; i < building.bodies.size(); ++i) {
      if (!building.substances[i].is_soft || assembly.setup().is_pinned[i]) continue;
      const size_t branch = owners[tree.nearest(building.bodies[i].mass.center, 1)[0]];
      assembly.attach(i, branch);
      clumps_.push_back({i, branch, diameter_of(building.bodies[i]) / 2});
    }
  }

  void before_step(Assembly& assembly) override {
    shed(assembly, [&](const Clump& clump) {
      return assembly.center(clump.piece).y < assembly.setup().ground_level + clump.radius;
    });
  }

  [[nodiscard]] std::optional<double> least_impact() const override { return shaking_speed_; }

  void on_impact(Assembly& assembly, const Impact& impact) override {
    if (impact.speed <= shaking_speed_ || impact.bodies[1] != ground_body) return;
    shed(assembly, [&](const Clump& clump) {
      return assembly.carrier(clump.branch) == assembly.world().carrier(impact.bodies[0]);
    });
  }

 private:
  struct Clump {
    size_t piece;
    size_t branch;
    double radius;  // m
  };

  template <class Test>
  void shed(Assembly& assembly, Test should_drop) {
    std::erase_if(clumps_, [&](const Clump& clump) {
      if (!assembly.is_rider(clump.piece)) return true;
      if (assembly.is_held(clump.piece) || !should_drop(clump)) return false;
      assembly.detach(clump.piece);
      return true;
    });
  }

  double shaking_speed_;  // m/s
  std::vector<Clump> clumps_;
};

}  // namespace

Settings settings_of(FoliageRiding& /*riding*/) {
  return {};
}

std::unique_ptr<Force> make_force(const FoliageRiding& /*riding*/, const Setup& setup,
                                  Notes& /*notes*/) {
  const auto soft =
      static_cast<size_t>(std::ranges::count(setup.building.substances, true, &Substance::is_soft));
  return soft == 0 || soft == setup.pieces() ? nullptr : std::make_unique<Foliage>(setup);
}

}  // namespace vatbake::sim
