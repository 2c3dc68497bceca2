#include "sim/ragdoll/fall.h"

#include "samples/humanoid.h"
#include "samples/samples.h"
#include "samples/shapes.h"
#include "sim/pose/driven_bone.h"
#include "sim/pose/look_at.h"
#include "sim/pose/modify_bone.h"
#include "tests/support/rigs.h"

namespace vatbake::test {
namespace {

sim::Ragdoll shove(double speed) {
  return {.start = 0.5, .push = {0, 0, speed}, .get_ups = {{"get_up_front"}, {"get_up_back"}}};
}

/// The largest change of any bone's velocity from one tick to the next, near that time.
double jolt_near(const PoseFixture& fixture, double time) {
  double worst = 0;
  const auto middle = static_cast<size_t>(time / fixture.take.step());
  for (size_t tick = middle - 3; tick <= middle + 3; ++tick) {
    for (const std::string& bone : fixture.rig.names)
      worst = std::max(worst, (fixture.at(bone, tick + 1) - fixture.at(bone, tick) * 2 +
                               fixture.at(bone, tick - 1))
                                      .length() /
                                  fixture.take.step());
  }
  return worst;
}

TEST(Ragdoll, FallsWithNoJumpWithinItsLimitsAndGetsUpAsItLies) {
  for (const auto& [speed, clip] : {std::pair(3.5, "get_up_front"), {-3.5, "get_up_back"}}) {
    PoseFixture fixture(samples::acrobat(), 6, "idle");
    sim::Ragdoll node = shove(speed);
    node.blend_out = 0.45;  // between two of the get-up's keys, which have kinks of their own
    node.strength = {{{1, {0.3, 0, 0}}, {1.5, Vec3(0)}}};
    const sim::FallReport report = fall(node, {}, fixture.scope());
    EXPECT_EQ(report.get_up, clip);
    EXPECT_LT(report.limit_error, 3 * degree);
    ASSERT_TRUE(report.rest_time);
    for (const double time : {0.5, *report.rest_time, *report.rest_time + node.blend_out})
      EXPECT_LT(jolt_near(fixture, time), 0.3) << time;
    for (size_t tick = 0; fixture.take.time_of(tick) < *report.rest_time; tick += 4) {
      for (const sim::Segment& segment : report.segments) {
        const Transform at = fixture.take.world(segment.bone, tick);
        ASSERT_GT(std::min(at(segment.from).y, at(segment.to).y) - segment.radius, -0.02)
            << fixture.rig.names[segment.bone] << tick;
      }
    }
    const auto rest = static_cast<size_t>(*report.rest_time / fixture.take.step());
    EXPECT_LT(
        ((fixture.at("hips", fixture.last()) - fixture.at("hips", rest)) * Vec3(1, 0, 1)).length(),
        0.3);
    EXPECT_NEAR(fixture.at("head", fixture.last()).y, 1.55, 0.01);
  }
}

TEST(Ragdoll, TakesOverTheAnimationsVelocityAndMotorsHoldAPose) {
  for (const double strength : {0.0, 1.0}) {
    PoseFixture fixture(samples::acrobat(), 1);
    apply(sim::ModifyBone{{"root"},
                          {.keys = {{0, {0, 20, 0}}, {0.3, {1.2, 20, 0}}}, .is_point = true}},
          fixture.scope());
    fall(sim::Ragdoll{.start = 0.25, .strength = sim::constant(strength), .follow = {{"grind"}}},
         {}, fixture.scope());
    EXPECT_THAT(fixture.at("hips", 240),
                IsNear(Vec3(4, 20.98 - earth_gravity * 0.75 * 0.75 / 2, 0), 0.15));
    const PoseFixture goal(samples::acrobat(), 0, "grind");
    EXPECT_EQ(
        angle_between(fixture.local("arm.L", 240).turn, goal.local("arm.L", 0).turn) < 2 * degree,
        strength > 0);
  }
}

TEST(Ragdoll, FeetThatStartInTheGroundAreNotKickedAndAGetUpThatDoesNotFitStaysAboveIt) {
  PoseFixture fixture(samples::acrobat(), 5, "idle");
  sim::Ragdoll node = shove(3.5);
  node.get_ups = {{"get_up_back"}};
  node.segments = {{.bones = {"foot.?"}, .radius = 0.1}};
  fall(node, {}, fixture.scope());
  EXPECT_LT(fixture.at("foot.L", 140).y - fixture.at("foot.L", 120).y, 0.02);
  for (size_t tick = 0; tick < fixture.take.ticks; tick += 4) {
    for (const char* bone : {"head", "hand.L", "hand.R", "foot.L", "foot.R"})
      ASSERT_GT(fixture.at(bone, tick).y, -0.03) << bone << tick;
  }
}

TEST(Ragdoll, AQuadrupedFallsOverWithItsPawsOnItsLegsAndGetsUp) {
  PoseFixture fixture(samples::hound(), 5, "crouch");
  const sim::FallReport report =
      fall({.start = 0.1, .push = {3, 0, 0}, .get_ups = {{"crouch"}}, .longest_fall = 2}, {},
           fixture.scope());
  ASSERT_TRUE(report.rest_time);
  EXPECT_LT(fixture.at("chest", fixture.take.tick_at(*report.rest_time)).y, 0.2);
  EXPECT_NEAR(fixture.at("chest", fixture.last()).y, 0.54, 0.01);
  for (size_t tick = 0; tick < fixture.take.ticks; tick += 4) {
    for (const std::string leg : {"front.L", "front.R", "back.L", "back.R"})
      ASSERT_THAT(fixture.at("paw_" + leg, tick), IsNear(fixture.at("end_" + leg, tick), 0.002));
  }
}

TEST(Ragdoll, APersonWhoseClipsHaveTheSplitsDoesNotLandInThem) {
  samples::Figure figure = samples::humanoid();
  for (const Vec3& kick : {Vec3(0, 0, 85), Vec3(85, 0, 0)}) {
    figure.clip(kick.x > 0 ? "stride" : "straddle", 1,
                [&](double share, const samples::Figure::Setter& set) {
                  set("thigh.L", kick * (0.2 + 0.8 * share), Vec3(0));
                  set("thigh.R", -kick * (0.2 + 0.8 * share), Vec3(0));
                });
  }
  const Model model = std::move(figure).finish("skin");
  for (const char* clip : {"stride", "straddle"}) {
    PoseFixture fixture(model, 2, clip);
    fall({.friction = 0.1}, {}, fixture.scope());
    const auto thigh = [&](const std::string& side) {
      return (fixture.at("shin" + side, 480) - fixture.at("thigh" + side, 480)).normalized();
    };
    EXPECT_LT(fixture.at("hips", 480).y, 0.3);
    EXPECT_LT(std::acos(thigh(".L").dot(thigh(".R"))), 90 * degree) << clip;
  }
}

TEST(Ragdoll, AWallStopsIt) {
  PoseFixture fixture(samples::acrobat(), 2, "idle");
  sim::Ground ground;
  ground.mesh.emplace(triangles_of(samples::box({-3, 0, 0.7}, {3, 3, 1.5})));
  fall(shove(4), ground, fixture.scope());
  double farthest = 0;
  for (size_t tick = 0; tick < fixture.take.ticks; ++tick)
    farthest = std::max(farthest, fixture.at("head", tick).z);
  EXPECT_NEAR(farthest, 0.6, 0.1);
}

}  // namespace
}  // namespace vatbake::test
