#include "sim/fields/region.h"

#include "tests/support/scenes.h"

namespace vatbake::test {
namespace {

double time_at(const Vec3& point, const std::vector<sim::SweepBox>& boxes) {
  return sim::release_times({{point}}, boxes, 100)[0].value_or(-1);
}

TEST(Sweep, EachPresetCrossesTheModelItsOwnWay) {
  using D = sim::SweepDirection;
  const Box3 model(Vec3(0), Vec3(10));
  const std::vector<Vec3> points{Vec3(0), {1, 2, 3}, Vec3(10)};
  const auto time_with = [&](D direction, size_t point) {
    return time_at(points[point], {sim::preset_sweep(direction, model, points, 0, 2)});
  };
  for (const auto& [direction, expected] : std::vector<std::pair<D, double>>{{D::up, 0.4},
                                                                             {D::plus_x, 0.2},
                                                                             {D::minus_x, 1.8},
                                                                             {D::plus_z, 0.6},
                                                                             {D::minus_z, 1.4},
                                                                             {D::all, 0}})
    EXPECT_NEAR(time_with(direction, 1), expected, 0.003);
  EXPECT_EQ(time_with(D::down, 2), 0);
  EXPECT_GT(time_with(D::down, 1), 1);
  EXPECT_LT(time_with(D::down, 1), time_with(D::down, 0));
  EXPECT_LE(time_with(D::down, 0), 2);
}

TEST(Sweep, AThinFastBoxMissesNothing) {
  const sim::SweepBox blade{{{0, {-500, 0, 0}, {0.002, 1, 1}}, {0.01, {500, 0, 0}, {0.002, 1, 1}}}};
  EXPECT_NEAR(time_at({250, 0, 0}, {blade}), 0.0075, 1e-7);
  EXPECT_EQ(time_at({250, 0.6, 0}, {blade}), -1);
}

TEST(Sweep, ATurningBoxReachesPointsInTheOrderOfTheirAngles) {
  const Vec3 size(10, 1, 1e-3);
  const sim::SweepBox arm{{{0, Vec3(0), size}, {1, Vec3(0), size, {0, pi / 2, 0}}}};
  EXPECT_NEAR(time_at({4 * std::cos(pi / 6), 0, -4 * std::sin(pi / 6)}, {arm}), 1.0 / 3, 1e-3);
}

TEST(Sweep, TheEarliestOfSeveralBoxesWinsAndNoneActsBeforeItsFirstKey) {
  const sim::SweepBox late{{{3, Vec3(0), Vec3(4)}}};
  const sim::SweepBox growing{{{0, Vec3(0), Vec3(0)}, {2, Vec3(0), Vec3(2)}}};
  EXPECT_NEAR(time_at({0.5, 0, 0}, {late, growing}), 1, 1e-9);
  EXPECT_NEAR(time_at({1.5, 0, 0}, {late, growing}), 3, 1e-9);
}

}  // namespace
}  // namespace vatbake::test
