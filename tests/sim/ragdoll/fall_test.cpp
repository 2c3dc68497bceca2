#include "sim/ragdoll/fall.h"

#include "samples/samples.h"
#include "samples/shapes.h"
#include "sim/pose/controls.h"
#include "tests/support/rigs.h"

namespace vatbake::test {
namespace {

sim::Ragdoll shove(double speed) {
  return {.start = 0.5, .push = {0, 0, speed}, .get_ups = {{"get_up_front"}, {"get_up_back"}}};
}

/// The largest change of any bone's velocity from one tick to the next, near that time.
double jolt_near(const Stage& stage, double time) {
  double worst = 0;
  const auto middle = static_cast<size_t>(time / stage.take.step());
  for (size_t tick = middle - 3; tick <= middle + 3; ++tick) {
    for (const std::string& bone : stage.rig.names)
      worst = std::max(
          worst, (stage.at(bone, tick + 1) - stage.at(bone, tick) * 2 + stage.at(bone, tick - 1))
                         .length() /
                     stage.take.step());
  }
  return worst;
}

TEST(Ragdoll, FallsWithNoJumpWithinItsLimitsAndGetsUpAsItLies) {
  for (const auto& [speed, clip] : {std::pair(3.5, "get_up_front"), {-3.5, "get_up_back"}}) {
    Stage stage(samples::acrobat(), 6, "idle");
    sim::Ragdoll node = shove(speed);
    node.blend_out = 0.45;  // between two of the get-up's keys, which have kinks of their own
    node.strength = {{{1, {0.3, 0, 0}}, {1.5, Vec3(0)}}};
    const sim::FallReport report = apply(node, {}, stage.scope());
    EXPECT_EQ(report.get_up, clip);
    EXPECT_LT(report.limit_error, 3 * degree);
    ASSERT_TRUE(report.rest_time);
    for (const double time : {0.5, *report.rest_time, *report.rest_time + node.blend_out})
      EXPECT_LT(jolt_near(stage, time), 0.3) << time;
    for (size_t tick = 0; stage.take.time_of(tick) < *report.rest_time; tick += 4) {
      for (const sim::DollPart& part : report.parts) {
        const Transform at = stage.take.world(part.bone, tick);
        ASSERT_GT(std::min(at(part.from).y, at(part.to).y) - part.radius, -0.02)
            << stage.rig.names[part.bone] << tick;
      }
    }
    const auto rest = static_cast<size_t>(*report.rest_time / stage.take.step());
    EXPECT_LT(((stage.at("hips", stage.last()) - stage.at("hips", rest)) * Vec3(1, 0, 1)).length(),
              0.3);
    EXPECT_NEAR(stage.at("head", stage.last()).y, 1.55, 0.01);
  }
}

TEST(Ragdoll, TakesOverTheAnimationsVelocityAndMotorsHoldAPose) {
  for (const double strength : {0.0, 1.0}) {
    Stage stage(samples::acrobat(), 1);
    apply(sim::ModifyBone{{"root"},
                          {.keys = {{0, {0, 20, 0}}, {0.3, {1.2, 20, 0}}}, .is_point = true}},
          stage.scope());
    apply(sim::Ragdoll{.start = 0.25, .strength = sim::constant(strength), .follow = {{"grind"}}},
          {}, stage.scope());
    EXPECT_THAT(stage.at("hips", 240),
                IsNear(Vec3(4, 20.98 - earth_gravity * 0.75 * 0.75 / 2, 0), 0.15));
    const Stage goal(samples::acrobat(), 0, "grind");
    EXPECT_EQ(
        angle_between(stage.local("arm.L", 240).turn, goal.local("arm.L", 0).turn) < 2 * degree,
        strength > 0);
  }
}

TEST(Ragdoll, FeetThatStartInTheGroundAreNotKickedAndAGetUpThatDoesNotFitStaysAboveIt) {
  Stage stage(samples::acrobat(), 5, "idle");
  sim::Ragdoll node = shove(3.5);
  node.get_ups = {{"get_up_back"}};
  node.parts = {{.bones = {"foot.?"}, .radius = 0.1}};
  apply(node, {}, stage.scope());
  EXPECT_LT(stage.at("foot.L", 140).y - stage.at("foot.L", 120).y, 0.02);
  for (size_t tick = 0; tick < stage.take.ticks; tick += 4) {
    for (const char* bone : {"head", "hand.L", "hand.R", "foot.L", "foot.R"})
      ASSERT_GT(stage.at(bone, tick).y, -0.03) << bone << tick;
  }
}

TEST(Ragdoll, AWallStopsIt) {
  Stage stage(samples::acrobat(), 2, "idle");
  sim::Ground ground;
  ground.mesh.emplace(samples::box({-3, 0, 0.7}, {3, 3, 1.5}));
  apply(shove(4), ground, stage.scope());
  double farthest = 0;
  for (size_t tick = 0; tick < stage.take.ticks; ++tick)
    farthest = std::max(farthest, stage.at("head", tick).z);
  EXPECT_NEAR(farthest, 0.6, 0.1);
}

}  // namespace
}  // namespace vatbake::test
