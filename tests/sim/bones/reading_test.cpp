#include "sim/bones/reading.h"

#include <gtest/gtest.h>

#include <numeric>

#include "sim/geometry/sampling.h"

namespace vatbake::test {
namespace {

/// Two links with limits, angular springs, a contact each and a pin, bent but with closed joints.
struct BentChain {
  std::vector<sim::Link> links;
  std::vector<sim::BodyState> bodies;
  sim::Drive drive;

  explicit BentChain(Random& random) {
    const auto some = [&](double size) {
      return random_point(random, Box3{Vec3(-size), Vec3(size)});
    };
    constexpr sim::Range narrow{-0.1, 0.1};
    drive.shapes.push_back({sim::ShapeKind::capsule, {Vec3(3, 0, 0)}, some(1), 0.2});
    drive.pin = some(1);
    Transform joint;
    for (int i = 0; i < 2; ++i) {
      const Vec3 tip = Vec3(0, 0.5, 0) + some(0.2);
      links.push_back({.center = some(0.3),
                       .tip = tip,
                       .axis = tip.normalized(),
                       .angles = {narrow, narrow, narrow},
                       .twist = narrow,
                       .cone = narrow,
                       .angular_spring = {1, 1},
                       .probes = {{tip}}});
      drive.joints.push_back({some(0.5), from_turn_vector(some(1))});
      joint = within(within(joint, drive.joints.back()), {Vec3(0), from_turn_vector(some(0.8))});
      bodies.push_back({joint(links.back().center), joint.turn});
    }
  }

  /// After each body has had its motion for a time.
  [[nodiscard]] std::vector<double> values_after(std::span<const sim::Row> rows,
                                                 std::span<const sim::Spatial> motions,
                                                 double seconds) const {
    std::vector<sim::BodyState> moved = bodies;
    for (size_t i = 0; i < moved.size(); ++i) {
      moved[i].center += motions[i].linear * seconds;
      moved[i].turn = from_turn_vector(motions[i].angular * seconds) * moved[i].turn;
    }
    std::vector<size_t> every(rows.size());
    std::iota(every.begin(), every.end(), 0);
    std::vector<double> values(rows.size());
    read_values({links, moved, drive}, rows, every, values);
    return values;
  }
};

TEST(Reading, AGradientGivesTheRateOfItsValue) {
  Random random(1);
  const std::array<sim::Spatial, 2> motions{
      {{{0.3, -0.5, 0.2}, {0.7, 0.4, -0.9}}, {{-0.6, 0.1, 0.8}, {-0.2, 1.1, 0.5}}}};
  constexpr double instant = 1e-5;  // s
  for (int trial = 0; trial < 50; ++trial) {
    const BentChain chain(random);
    const std::vector<sim::Row> rows = rows_of(chain.links, true);
    ASSERT_EQ(rows.size(), 27);
    const std::vector<double> before = chain.values_after(rows, motions, -instant);
    const std::vector<double> after = chain.values_after(rows, motions, instant);
    for (size_t i = 0; i < rows.size(); ++i) {
      const size_t link = rows[i].link;
      const sim::Gradient gradient =
          sim::GradientReader({chain.links, chain.bodies, chain.drive}, link).read(rows[i]);
      const double rate =
          gradient.body.dot(motions[link]) + (link > 0 ? gradient.parent.dot(motions[0]) : 0);
      ASSERT_NEAR(rate, (after[i] - before[i]) / (2 * instant), 1e-5) << trial << ", row " << i;
    }
  }
}

}  // namespace
}  // namespace vatbake::test
