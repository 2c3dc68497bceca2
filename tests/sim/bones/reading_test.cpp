#include "sim/bones/reading.h"

#include <gtest/gtest.h>

#include "sim/bones/contacts.h"
#include "sim/geometry/sampling.h"

namespace vatbake::test {
namespace {

/// Two links with limits, angular springs, a pin and a tie, bent but with closed joints.
struct BentChain {
  std::vector<sim::Link> links;
  std::vector<sim::BodyState> bodies;
  sim::Drive drive;

  explicit BentChain(Random& random) {
    const auto some = [&](double size) {
      return random_point(random, Box3{Vec3(-size), Vec3(size)});
    };
    constexpr sim::Range narrow{-0.1, 0.1};
    drive.pins = {some(1)};
    drive.spans = {0.3};
    drive.shapes = {{sim::ShapeKind::capsule, {Vec3(3, 0, 0)}, some(1), 0.2}};
    Transform joint;
    for (int i = 0; i < 2; ++i) {
      const Vec3 tip = Vec3(0, 0.5, 0) + some(0.2);
      links.push_back({.center = some(0.3),
                       .tip = tip,
                       .axis = tip.normalized(),
                       .angles = {narrow, narrow, narrow},
                       .twist = narrow,
                       .cone = narrow,
                       .angular_spring = {1, 1}});
      drive.joints.push_back({some(0.5), from_turn_vector(some(1))});
      joint = within(within(joint, drive.joints.back()), {Vec3(0), from_turn_vector(some(0.8))});
      bodies.push_back({joint(links.back().center), joint.turn, some(1), some(1)});
    }
  }

  /// What `read` makes of the chain, after each body has kept its velocity and spin for a time.
  template <class Read>
  [[nodiscard]] auto after(double seconds, Read read) const {
    std::vector<sim::BodyState> moved = bodies;
    for (sim::BodyState& body : moved) {
      body.center += body.velocity * seconds;
      body.turn *= from_turn_vector(body.spin * seconds);
    }
    const sim::DriveView view = drive;
    std::vector<sim::Deviation> deviations(links.size());
    find_deviations(links, moved, view, deviations);
    return read(sim::ChainPose{links, moved, deviations, view});
  }

  template <class Read>
  [[nodiscard]] double rate_of(Read value) const {
    constexpr double instant = 1e-5;  // s
    return (after(instant, value) - after(-instant, value)) / (2 * instant);
  }
};

TEST(Reading, AGradientGivesTheRateOfItsValue) {
  Random random(1);
  for (int trial = 0; trial < 50; ++trial) {
    const BentChain chain(random);
    const std::vector<sim::Row> rows = rows_of(chain.links, true, {{{1, 0, {1, 1}}}});
    ASSERT_EQ(rows.size(), 26);
    for (const sim::Row& row : rows) {
      sim::Gradient gradient;
      chain.after(0, [&](const sim::ChainPose& pose) {
        sim::GradientReader(pose, row.link).read(row, gradient);
      });
      ASSERT_NEAR(gradient.rate(chain.bodies),
                  chain.rate_of([&](const sim::ChainPose& pose) { return value_of(row, pose); }),
                  1e-5)
          << trial << ", row " << &row - rows.data();
    }
  }
}

TEST(Reading, AContactsGradientGivesTheRateOfItsGap) {
  Random random(2);
  for (int trial = 0; trial < 50; ++trial) {
    const BentChain chain(random);
    const sim::Anchor tip{1, chain.links[1].tip - chain.links[1].center};
    const sim::Couplings couplings{// A link, a rung, and the other link
                                   .rods = {{{1, -chain.links[1].center}, tip, 0.05, true},
                                            {{0, chain.links[0].tip}, tip, 0.05},
                                            {{0, {0.3, 0, 0}}, {0, {0.3, 0.2, 0}}, 0.05}},
                                   .pairs = {{0, 0}, {1, 0}, {0, 2, true}}};
    std::vector<sim::RodContact> contacts;
    chain.after(0, [&](const sim::ChainPose& pose) {
      for (size_t pair = 0; pair < couplings.pairs.size(); ++pair)
        sim::ContactReader(couplings, pose).find(pair, 100, contacts);
    });
    ASSERT_GE(contacts.size(), 4);
    for (const sim::RodContact& contact : contacts) {
      const sim::Gradient gradient = chain.after(0, [&](const sim::ChainPose& pose) {
        return sim::ContactReader(couplings, pose).gradient(contact, contact.start.normal);
      });
      ASSERT_NEAR(gradient.rate(chain.bodies), chain.rate_of([&](const sim::ChainPose& pose) {
        return sim::ContactReader(couplings, pose).touch(contact).gap;
      }),
                  1e-5)
          << trial << ", pair " << contact.pair;
    }
  }
}

}  // namespace
}  // namespace vatbake::test
