#include <gtest/gtest.h>

#include "tests/support/cloth.h"

namespace vatbake::test {
namespace {

using sim::Pin;

/// Where a rising function crosses 0.
template <class Function>
double root_of(Function function, double low, double high) {
  for (int i = 0; i < 50; ++i) (function((low + high) / 2) < 0 ? low : high) = (low + high) / 2;
  return low;
}

Mesh level_sheet(uint32_t columns, uint32_t rows, const Vec2& size, double height) {
  return samples::grid(columns, rows,
                       [&](const Vec2& uv) { return Vec3(size.x * uv.x, height, size.y * uv.y); });
}

/// The parameter is how many cells there are along a strip.
struct ClothStrip : testing::TestWithParam<uint32_t> {};

TEST_P(ClothStrip, HangsInACatenary) {
  // It starts as a V, 1 m long between pins 0.8 m apart.
  ClothScene scene(samples::grid(GetParam() + 1, GetParam() / 5 + 1,
                                 [](const Vec2& uv) {
                                   return Vec3(0.8 * (uv.x - 0.5), 0.6 * std::abs(uv.x - 0.5) - 0.3,
                                               0.2 * uv.y);
                                 }),
                   {Pin::left, Pin::right});
  scene.garment.proxy_points = scene.parts[0].mesh.positions.size();
  scene.physics.fabric.bend = 0;
  scene.physics.preroll = 8;
  const double a = root_of([](double x) { return 1 - 2 * x * std::sinh(0.4 / x); }, 0.1, 10);
  const auto height = [&](double x) { return a * (std::cosh(x / a) - std::cosh(0.4 / a)); };
  double worst = 0;
  for (const std::vector<Vec3>& frame : scene.play(30).frames) {  // as it must also hang still
    for (const Vec3& place : frame) worst = std::max(worst, std::abs(place.y - height(place.x)));
  }
  RecordProperty("error", std::to_string(worst / -height(0)));
  EXPECT_LT(worst, 0.02 * -height(0));
}

/// The tip's drop, from the heavy elastica: θ'' = −load (1 − s) cos θ, level at the clamp and
/// straight at the tip. The length is 1, and `load` is weight · length³ / stiffness.
double elastica_drop(double load) {
  double drop = 0;
  const auto tip_curvature = [&](double curvature) {
    constexpr int steps = 4000;
    double angle = drop = 0;
    for (int i = 0; i < steps; ++i) {
      curvature -= load * (1 - (i + 0.5) / steps) * std::cos(angle) / steps;
      angle += curvature / steps;
      drop += std::sin(angle) / steps;
    }
    return curvature;
  };
  tip_curvature(root_of(tip_curvature, 0, load / 2));
  return drop;
}

TEST_P(ClothStrip, DroopsAsItsBendingStiffnessSays) {
  ASSERT_NEAR(elastica_drop(0.08), 0.08 / 8, 1e-4);  // a beam's w L⁴ / 8 B
  constexpr double length = 0.2;                     // beyond a clamp that is a tenth as long
  for (const double stiffness : {1.5e-3, 6e-3}) {
    ClothScene scene(
        level_sheet(GetParam() * 11 / 10 + 1, GetParam() / 5 + 1, {1.1 * length, 0.04}, 1),
        {Pin::left});
    scene.garment.proxy_points = scene.parts[0].mesh.positions.size();
    scene.garment.pin_width = 0.1 * length;
    scene.physics.fabric.density = 0.2;
    scene.physics.fabric.bend = stiffness;
    scene.physics.preroll = 4;
    const double expected =
        length * elastica_drop(0.2 * earth_gravity * length * length * length / stiffness);
    const double drop = 1 - bounds_of(scene.play(1).frames[0]).min.y;
    RecordProperty(fmt::format("ratio_{}", stiffness), std::to_string(drop / expected));
    EXPECT_NEAR(drop, expected, 0.1 * expected) << stiffness;
  }
}

INSTANTIATE_TEST_SUITE_P(Densities, ClothStrip, testing::Values(20, 40));

TEST(ClothTheory, FallsHalfGTSquaredWithNoAir) {
  ClothScene scene(level_sheet(5, 5, {1, 1}, 100), {Pin::none});
  scene.physics.air.density = 0;
  EXPECT_NEAR(scene.play(31).frames[30][0].y, 100 - earth_gravity / 2, 0.01);
}

TEST(ClothTheory, StretchesUnderItsWeightByHookesLaw) {
  ClothScene scene(upright_sheet(9, 41, {0.2, 1}), {Pin::top});
  scene.physics.fabric = {.density = 0.2, .stretch = 50, .max_stretch = 0.5};
  scene.physics.preroll = 10;
  const sim::ClothTake take = scene.play(30);
  double stretch = 0;
  for (const std::vector<Vec3>& frame : take.frames) stretch += (1 - bounds_of(frame).min.y) / 30;
  const double expected = 0.2 * earth_gravity / (2 * 50);  // ρ g L² / 2 k
  EXPECT_NEAR(stretch, expected, 0.2 * expected);
}

TEST(ClothTheory, SlidesOnlyDownASlopeSteeperThanItsFriction) {
  for (const double slope : {0.2, 0.6}) {
    const Vec3 downhill = Vec3(1, -slope, 0).normalized();
    ClothScene scene(
        samples::grid(5, 5, [&](const Vec2& uv) { return downhill * uv.x + Vec3(0, 0, uv.y); }),
        {Pin::none});
    scene.physics.air.density = 0;
    scene.physics.has_ground = false;
    scene.physics.margin = 0;
    scene.physics.colliders = {{.kind = sim::ShapeKind::plane, .normal = {slope, 1, 0}}};
    const double pull = earth_gravity * downhill.x * std::max(slope - 0.3, 0.0);
    EXPECT_NEAR(scene.play(31).frames[30][0].dot(downhill), pull / 2, 0.03) << slope;
  }
}

}  // namespace
}  // namespace vatbake::test
