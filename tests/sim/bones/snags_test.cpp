#include "sim/bones/snags.h"

#include "tests/support/scenes.h"

namespace vatbake::test {
namespace {

/// An upright rod of 1 m, whose swing carries it through a wall at one moment of a loop.
struct RodAndWall {
  static constexpr size_t ticks = 481;
  static constexpr double wall = 0.5;  // m along x
  static constexpr double radius = 0.05;
  static constexpr double snag_depth = 0.01;

  std::vector<sim::Link> links{{.center = {0, 0.5, 0}}};
  sim::Couplings couplings{.rods = {{{0, {0, -0.5, 0}, 0}, {0, {0, 0.5, 0}, 1}, radius}},
                           .pairs = {{.rest_gap = wall - radius}}};
  std::vector<Transform> swing;

  /// The swing is widest at `phase` of the loop.
  explicit RodAndWall(double phase) {
    for (size_t tick = 0; tick < ticks; ++tick) {
      const double share = static_cast<double>(tick) / (ticks - 1) - phase;
      const double angle = (20 + 20 * std::cos(2 * pi * share)) * degree;
      swing.push_back({.turn = axis_angle({0, 0, -1}, angle)});
    }
  }

  bool ease() {
    const sim::Shape plane{sim::ShapeKind::plane, {{wall, 0, 0}}, {-1, 0, 0}};
    const sim::Drives drives(
        {.joints = std::vector<Transform>(ticks), .shapes = std::vector(ticks, plane)}, ticks);
    return ease_snags(links, couplings, drives, 1.0 / 240, true, snag_depth, swing);
  }

  [[nodiscard]] double depth(size_t tick) const { return swing[tick]({0, 1, 0}).x + radius - wall; }
};

TEST(Snags, ASwingIsHeldBackAsFarAsItMustBeAndOnlyThere) {
  for (const double phase : {0.0, 0.5}) {
    const RodAndWall before(phase);
    RodAndWall after(phase);
    ASSERT_TRUE(after.ease());
    for (size_t tick = 0; tick < RodAndWall::ticks; ++tick) {
      EXPECT_LT(after.depth(tick), 1.5 * RodAndWall::snag_depth) << tick;
      if (before.depth(tick) > 0) {
        EXPECT_GT(after.depth(tick), -0.05) << tick;
      } else if (before.depth(tick) < -0.2) {
        EXPECT_NEAR(after.depth(tick), before.depth(tick), 1e-12) << tick;
      }
    }
    for (size_t tick = 1; tick < RodAndWall::ticks; ++tick)
      EXPECT_LT(angle_between(after.swing[tick - 1].turn, after.swing[tick].turn), 2 * degree);
    EXPECT_LT(angle_between(after.swing[0].turn, after.swing.back().turn), 1e-9);
  }
}

TEST(Snags, ATypedColliderIsLeftToItsWarning) {
  RodAndWall typed(0.5);
  typed.couplings.pairs[0].rest_gap.reset();
  EXPECT_FALSE(typed.ease());
  EXPECT_EQ(typed.swing, RodAndWall(0.5).swing);
}

}  // namespace
}  // namespace vatbake::test
