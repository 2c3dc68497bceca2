// While it is guided, the section turns as a rod of its height H would that already leant by θ₀:
//
//   θ'' = 3 g / (2 H) · sin(θ + θ₀)
#include "sim/collapse/felling.h"

#include <map>

#include "sim/geometry/sampling.h"
#include "sim/settings/codecs.h"

namespace vatbake::sim {
namespace {

constexpr double first_lean = 22 * degree;  // θ₀
constexpr double usual_stump = 0.08;        // of the model's height
constexpr double hinge_depth = 0.2;         // of the base, from its back
constexpr double wedge_speed = 0.45;        // of √(g · the base's depth)

class Felling : public Force {
 public:
  Felling(const FellingSettings& settings, const Setup& setup)
      : settings_(settings), way_(std::cos(*settings.toward), 0, std::sin(*settings.toward)) {
    const double level = std::max(setup.ground_level, setup.building.bounds.min.y);
    const double hinge_height =
        level + settings.height.value_or(usual_stump * (setup.building.bounds.max.y - level));
    height_ = std::max(setup.building.bounds.max.y - hinge_height, setup.piece_size);
    throw_speed_ = std::sqrt(setup.gravity * height_);
    Box3 base;  // x is along the way, and z across it
    for (const Body& body : setup.building.bodies) {
      if (const Box3 box = bounds_of(body); box.min.y > hinge_height || box.max.y < hinge_height)
        continue;
      for (const Polytope& hull : body.hulls) {
        for (const Vec3& vertex : hull.vertices)
          base.extendBy(Vec3(way_.dot(vertex), 0, axis().dot(vertex)));
      }
    }
    if (base.isEmpty())
      base = Vec3(way_.dot(setup.building.bounds.center()), 0,
                  axis().dot(setup.building.bounds.center()));
    depth_ = base.size().x;
    hinge_ = way_ * mix(base.min.x, base.max.x, hinge_depth) + axis() * base.center().z +
             Vec3(0, hinge_height, 0);
  }

  void forecast(Forecast& forecast) const override {
    forecast.may_free_any();
    forecast.busy_until = std::max(forecast.busy_until, settings_.time + 0.5);
    for (double& speed : forecast.throw_speeds) speed += throw_speed_;
  }

  void before_step(Assembly& assembly) override {
    if (assembly.steps_since(settings_.time) == 0) cut(assembly);
    if (top_.empty() || angle_ > settings_.angle) return;
    const double seconds = assembly.step_seconds();
    rate_ += 1.5 * assembly.setup().gravity / height_ * std::sin(angle_ + first_lean) * seconds;
    angle_ += rate_ * seconds;

    std::map<uint32_t, std::pair<double, uint32_t>> sections;  // the mass of each, and one piece
    for (const uint32_t piece : top_) {
      auto& [mass, one] = sections[assembly.carrier(piece).index];
      mass += assembly.mass_of(piece);
      one = piece;
    }
    const uint32_t piece = std::ranges::max_element(sections, {}, [](const auto& each) {
                             return each.second;
                           })->second.second;
    const Vec3 spin = axis() * rate_;
    assembly.world().set_velocity(BodyId(piece),
                                  spin.cross(assembly.center(piece) - hinge_) +
                                      Vec3(0, assembly.setup().gravity * seconds, 0),
                                  spin);
    for (const uint32_t low : near_hinge_) {
      if (assembly.carrier(low) == assembly.carrier(piece))
        assembly.world().loosen(BodyId(low), assembly.setup().piece_size, 2 * seconds);
    }
  }

 private:
  [[nodiscard]] Vec3 axis() const { return Vec3(0, 1, 0).cross(way_); }

  void cut(Assembly& assembly) {
    const Setup& setup = assembly.setup();
    for (uint32_t i = 0; i < setup.pieces(); ++i) {
      const Body& body = setup.building.bodies[i];
      const Vec3 from = body.mass.center - hinge_;
      const double ahead = way_.dot(from);
      if (!assembly.is_held(i) || setup.is_pinned[i] || assembly.is_rider(i)) continue;
      // A long splinter goes with the top, or it would stand through it.
      const bool is_tall = bounds_of(body).max.y > hinge_.y + 0.4 * height_;
      if (from.y > std::clamp(ahead, 0.0, depth_) * std::tan(settings_.angle) || is_tall) {
        top_.push_back(i);
        if (bounds_of(body).min.y < hinge_.y + setup.piece_size) near_hinge_.push_back(i);
      } else if (ahead > 0 && bounds_of(body).max.y > hinge_.y) {
        blow_out(i, assembly);
      }
    }
    if (!top_.empty()) assembly.release_together(top_);
  }

  void blow_out(uint32_t piece, Assembly& assembly) const {
    const Setup& setup = assembly.setup();
    Random random(setup.seed + 2, piece);
    const double speed = wedge_speed * std::sqrt(setup.gravity * depth_) * random.uniform(0.7, 1.5);
    const Vec3 aside =
        axis() * (axis().dot(assembly.center(piece) - hinge_) / std::max(depth_, setup.piece_size));
    assembly.release_together(std::span(&piece, 1));
    const Vec3 spin = random_direction(random) * (speed / setup.piece_size);
    assembly.push(piece, (way_ + aside + random_direction(random) * 0.2) * speed, spin);
    assembly.world().loosen(BodyId(piece), 0.3 * setup.piece_size, 0.6 * setup.fall_time());
  }

  FellingSettings settings_;
  Vec3 way_;
  Vec3 hinge_{0};
  double height_ = 0;       // m, above the hinge
  double throw_speed_ = 0;  // m/s, of the top as it lands
  double depth_ = 0;        // m, of the base along the way
  std::vector<uint32_t> top_;
  std::vector<uint32_t> near_hinge_;
  double angle_ = 0;  // rad
  double rate_ = 0;   // rad/s
};

}  // namespace

Settings settings_of(FellingSettings& felling) {
  using namespace codec;
  return {
      {"fell.toward", felling.toward, or_none(bearing()),
       "Fells the model this way: a wedge is knocked out of its base, and the rest tips over. "
       "Without structure, it falls in one piece."},
      {"fell.time", felling.time, number(0, an_hour, seconds), "When the wedge is knocked out."},
      {"fell.height", felling.height, or_auto(number(0, far, metres)),
       "How high the stump is that stays; by default 8% of the model's height."},
      {"fell.angle", felling.angle, number(1, 80, degrees),
       "How far it is guided as it leans, which is also the angle of the wedge. After that it "
       "falls freely."},
  };
}

std::unique_ptr<Force> make_force(const FellingSettings& felling, const Setup& setup,
                                  Notes& /*notes*/) {
  return felling.toward ? std::make_unique<Felling>(felling, setup) : nullptr;
}

}  // namespace vatbake::sim
