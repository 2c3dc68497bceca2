#include "samples/samples.h"
#include "sim/core/random.h"
#include "sim/pose/aim.h"
#include "sim/pose/blend_space.h"
#include "sim/pose/driven_bone.h"
#include "sim/pose/feet.h"
#include "sim/pose/ik.h"
#include "sim/pose/look_at.h"
#include "sim/pose/modify_bone.h"
#include "sim/pose/parameters.h"
#include "tests/support/rigs.h"

namespace vatbake::test {
namespace {

double difference(const PoseFixture& a, const PoseFixture& b) {
  double worst = 0;
  for (size_t tick = 0; tick < a.take.ticks; ++tick) {
    for (size_t bone = 0; bone < a.rig.names.size(); ++bone) {
      const Transform& x = a.take.local(bone, tick);
      const Transform& y = b.take.local(bone, tick);
      worst = std::max(worst, (x.move - y.move).length() + angle_between(x.turn, y.turn));
    }
  }
  return worst;
}

struct Layers : testing::Test {
  Model model = samples::acrobat();
  PoseFixture fixture{model, 0.6, "run", 30};
};

sim::Signal moving(const Vec3& from, const Vec3& to, double seconds) {
  return {.keys = {{0, from}, {seconds, to}}, .is_point = true};
}

TEST_F(Layers, WeightZeroChangesNothing) {
  apply(sim::Layer{{"flail"}}, fixture.scope(0));
  apply(sim::Layer{{"flail"}, {.is_additive = true, .in_mesh_space = true}}, fixture.scope(0));
  EXPECT_EQ(fixture.take.locals, PoseFixture(model, 0.6, "run", 30).take.locals);
}

TEST_F(Layers, AnAdditiveOnItsOwnReferenceReturnsItsSource) {
  for (const bool in_mesh_space : {false, true}) {
    PoseFixture on_reference(model, 0.6, "grind", 30);
    apply(sim::Layer{{"run"},
                     {.is_additive = true, .reference = {"grind"}, .in_mesh_space = in_mesh_space}},
          on_reference.scope());
    EXPECT_LT(difference(on_reference, fixture), 1e-6);
  }
}

TEST_F(Layers, AMaskFallsOffAndAFadeIsTimed) {
  PoseFixture still(model, 1, "", 10);
  apply(
      sim::Layer{
          {"grind_fast"},
          {.mask = {"spine"}, .except = {"head"}, .falloff = 1, .start = 0.2, .fade_in = 0.4}},
      still.scope());
  const PoseFixture full(model, 1, "grind_fast", 10);
  const auto share = [&](const char* bone, size_t tick) {
    return angle_between(still.local(bone, tick).turn, {}) /
           angle_between(full.local(bone, tick).turn, {});
  };
  EXPECT_NEAR(share("spine", 10), 0.5, 1e-6);
  EXPECT_NEAR(share("arm.L", 10), 1, 1e-6);
  EXPECT_NEAR(share("arm.L", 4), 0.5, 1e-6);
  EXPECT_EQ(share("arm.L", 2) + share("head", 10) + share("thigh.L", 10), 0);
}

TEST(BlendSpace, GivesEachSampleAtItsPointAndIsContinuous) {
  Random random(1);
  std::vector<Vec2> scattered(9);
  for (Vec2& point : scattered) point = {random.uniform(-1, 1), random.uniform(-1, 1)};
  for (const std::vector<Vec2>& points :
       {scattered, {{-1, 0}, {0.2, 0}, {1, 0}}, {{0, 0}, {1, 0}, {0, 1}, {1, 1}}}) {
    for (size_t i = 0; i < points.size(); ++i)
      EXPECT_NEAR(sim::blend_weights(points, points[i])[i], 1, 1e-12);
    for (int trial = 0; trial < 500; ++trial) {
      const Vec2 at(random.uniform(-2, 2), random.uniform(-2, 2));
      EXPECT_THAT(sim::blend_weights(points, at),
                  testing::Pointwise(testing::DoubleNear(1e-3),
                                     sim::blend_weights(points, at + Vec2(1e-5))));
    }
  }
  EXPECT_DOUBLE_EQ(sim::blend_weights({{{0, 0}, {1, 0}, {0, 1}, {1, 1}}}, {0.25, 0.5})[1], 0.125);
}

TEST_F(Layers, A24WayBlendDoesNotDependOnOrder) {
  Random random(1);
  sim::Blend blend;
  for (size_t i = 0; i < 24; ++i)
    blend.samples.push_back({{model.clips[i % model.clips.size()].name, random.uniform(0.5, 2)},
                             {},
                             sim::constant(random.uniform())});
  apply(blend, fixture.scope());
  std::reverse(blend.samples.begin(), blend.samples.end());
  PoseFixture other(model, 0.6, "run", 30);
  EXPECT_GT(difference(fixture, other), 0.1);
  apply(blend, other.scope());
  EXPECT_LT(difference(fixture, other), 1e-9);
}

TEST(Cycles, KeepInPhaseAtTheirMeanLengthAndTravelOn) {
  samples::Figure figure = strand(1, {0, -1, 0});
  for (const double length : {1.0, 3.0}) {
    figure.clip(length == 1 ? "quick" : "slow", length, [](double share, auto& set) {
      set("base", {0, 0, 30 * std::sin(2 * pi * share)}, {share, 0, 0});
    });
  }
  Model model = std::move(figure).finish("skin");
  PoseFixture fixture(std::move(model), 5, "", 30);
  apply(sim::Blend{{{{"quick"}}, {{"slow"}}}}, fixture.scope());
  for (size_t tick = 0; tick <= 150; tick += 5) {
    EXPECT_NEAR(turn_vector(fixture.local("base", tick).turn).z / degree,
                30 * std::sin(pi * fixture.take.time_of(tick)), 0.2);
    EXPECT_NEAR(fixture.at("base", tick).x, fixture.take.time_of(tick) / 2, 1e-5);
  }
}

TEST(Parameters, ACircleHasItsSpeedAndPull) {
  PoseFixture fixture(samples::acrobat(), 2, "", 60);
  sim::Signal path{.is_point = true};
  for (int i = 0; i <= 120; ++i)
    path.keys.push_back({i / 60.0, rotate(axis_angle({0, 1, 0}, i / 60.0), {-3, 0, 0})});
  const auto measure = [&](sim::Measure what) {
    return evaluate({"", path, what}, fixture.scope()).values[60].x;
  };
  EXPECT_NEAR(measure(sim::Measure::speed), 3, 0.01);
  EXPECT_NEAR(measure(sim::Measure::forward_acceleration), 0, 0.01);
  EXPECT_NEAR(measure(sim::Measure::sideways_acceleration), 3, 0.01);  // v²/r, turning left
}

TEST(Parameters, SmoothingLagsAndEachWayHasItsCurve) {
  PoseFixture fixture(samples::acrobat(), 4, "", 30);
  const sim::Signal hill{{{0, Vec3(0)}, {2, {2, 0, 0}}, {4, Vec3(0)}}};
  EXPECT_NEAR(evaluate({.value = hill, .smoothing = 0.2}, fixture.scope()).values[45].x, 1.3, 1e-3);
  const auto values = evaluate({.value = hill,
                                .curve = {{0, Vec3(0)}, {2, Vec3(10)}},
                                .falling_curve = {{0, Vec3(0)}, {2, Vec3(4)}}},
                               fixture.scope())
                          .values;
  EXPECT_NEAR(values[30].x, 5, 1e-3);
  EXPECT_NEAR(values[90].x, 2, 1e-3);
}

TEST_F(Layers, IkMeetsWhatItCanReachAndDoesNotPopPastThat) {
  PoseFixture far(model, 2, "idle", 60);
  const sim::Signal target = moving({0.3, 1.3, 0.2}, {0.3, 1.4, 0.9}, 2);
  apply(sim::TwoBoneIk{"hand.L", target, sim::constant({2, 1.3, 0})}, far.scope());
  for (size_t tick = 1; tick < far.take.ticks; ++tick) {
    const Vec3 wanted = value_at(target.keys, far.take.time_of(tick));
    const double beyond = (wanted - far.at("arm.L", tick)).length() -
                          (std::hypot(0.02, 0.28) + std::hypot(0.01, 0.25));
    EXPECT_NEAR((far.at("hand.L", tick) - wanted).length(), std::max(beyond, 0.0), 1e-3);
    EXPECT_LT((far.at("forearm.L", tick) - far.at("forearm.L", tick - 1)).length(), 0.03);
  }
  EXPECT_GT(far.at("forearm.L", 10).x, 0.4);  // toward the pole
}

TEST_F(Layers, FeetStayOnAThirtyDegreeSlopeWithTheBodyUpright) {
  const sim::Ground plane = sim::sloped_ground(0.2, 30 * degree, {1, 0, 1});
  sim::Ground mesh{{0, -50, 0}};
  mesh.mesh.emplace(
      triangles_of(transformed(samples::box({-9, -1, -9}, {9, 0, 9}),
                               compose({0, 0.2, 0}, turn_onto({0, 1, 0}, plane.normal)))));
  for (const sim::Ground& ground : {plane, mesh}) {
    PoseFixture standing(model, 3, "idle", 30);
    apply(sim::ModifyBone{{"root"}, moving(Vec3(0), {2, 0, 1}, 3)}, standing.scope());
    const Quat chest = standing.world("chest", 50).turn;
    apply(sim::FootPlacement{{"foot.?"}}, {.ground = ground}, standing.scope());
    for (size_t tick = 0; tick < standing.take.ticks; ++tick) {
      for (const char* foot : {"foot.L", "foot.R"}) {
        for (const double along : {-0.06, 0.18})
          ASSERT_NEAR(
              (standing.world(foot, tick)({0, -0.08, along}) - Vec3(0, 0.2, 0)).dot(plane.normal),
              0, 0.0086);
      }
    }
    EXPECT_LT(angle_between(standing.world("chest", 50).turn, chest), 1e-9);
  }
}

sim::Aim nine_pose_aim(const Vec3& target) {
  sim::Aim aim{.bone = "body",
               .target = sim::constant(target),
               .limit = Vec2(70, 45) * degree,
               .distance = {2, 3}};
  for (int i = 0; i < 9; ++i) {
    const int row = i / 3;
    aim.poses.push_back({{fmt::format("{}_{}", std::array{"down", "level", "up"}[row],
                                      std::array{"right", "ahead", "left"}[i % 3])},
                         {70.0 * (i % 3 - 1), 45.0 * (row - 1)}});
  }
  return aim;
}

TEST(Aim, FollowsWithinItsLimits) {
  for (const auto& [target, yaw, pitch] : {std::tuple(Vec3(-2, 1.5, 2), -45, 0),
                                           {{0, 3.5, 2 * std::sqrt(3)}, 0, 30},
                                           {{2, 1.5, -1}, 70, 0}}) {
    PoseFixture fixture(samples::flyer(), 1, "", 30);
    apply(nine_pose_aim(target), fixture.scope());
    const Vec3 facing = rotate(fixture.world("neck_3", 30).turn, {0, 0, 1});
    EXPECT_NEAR(std::atan2(facing.x, facing.z) / degree, yaw, 2);
    if (yaw == 0) {
      EXPECT_NEAR(std::asin(facing.y) / degree, pitch, 1);
    }
  }
}

TEST(Aim, TheRootTurnsClosesInAndBacksOff) {
  const auto root_after = [](const Vec3& target) {
    PoseFixture fixture(samples::flyer(), 8, "", 30);
    sim::Aim aim = nine_pose_aim(target);
    aim.steers = true;
    apply(aim, fixture.scope());
    return fixture.world("root", fixture.last());
  };
  EXPECT_EQ(root_after({1, 2, 2}), Transform());
  EXPECT_GT(turn_vector(root_after({1, 1.5, -2}).turn).y / degree, 153 - 70);
  EXPECT_NEAR(root_after({0, 1.5, 9}).move.z, 6, 0.3);
  EXPECT_LT(root_after({0, 6, 0.1}).move.z, -1.8);
}

}  // namespace
}  // namespace vatbake::test
