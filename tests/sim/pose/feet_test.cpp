#include "sim/pose/feet.h"

#include "samples/samples.h"
#include "tests/support/files.h"
#include "tests/support/rigs.h"

namespace vatbake::test {
namespace {

TEST(Feet, AQuadrupedLeansToASlopeWithItsPawsOnItsLegsAndOnTheGround) {
  const double slope = 15 * degree;
  const sim::Ground ground = sim::sloped_ground(0, slope, {0, 0, 1});
  const PoseFixture level(samples::hound(), 0.8, "walk", 30);
  PoseFixture fixture(samples::hound(), 0.8, "walk", 30);
  apply(sim::FootPlacement{{"paw_*"}}, {.ground = ground}, fixture.scope());
  for (size_t tick = 0; tick < fixture.take.ticks; ++tick) {
    const Vec3 back = fixture.at("chest", tick) - fixture.at("hips", tick);
    EXPECT_NEAR(std::atan2(back.y, back.z), slope, 0.1 * degree);
    for (const std::string leg : {"front.L", "front.R", "back.L", "back.R"}) {
      const Vec3 paw = fixture.at("paw_" + leg, tick);
      ASSERT_THAT(paw, IsNear(fixture.at("end_" + leg, tick), 1e-4));
      ASSERT_NEAR(paw.dot(ground.normal), level.at("paw_" + leg, tick).y, 0.003);
    }
  }
}

TEST(Feet, ABoneThatIsNoAnkleIsRefusedBeforeItWrecksThePose) {
  PoseFixture fixture(samples::hound(), 0);
  const auto error = [&](const std::vector<std::string>& feet) {
    return error_of([&] { return apply(sim::FootPlacement{feet}, {}, fixture.scope()); });
  };
  EXPECT_THAT(error({"lower_back.L"}), testing::HasSubstr("is not on a leg"));
  EXPECT_THAT(error({"paw_back.L", "end_back.L"}), testing::HasSubstr("would bend the same leg"));
}

}  // namespace
}  // namespace vatbake::test
