#include "samples/samples.h"
#include "sim/pose/driven_bone.h"
#include "sim/pose/look_at.h"
#include "sim/pose/modify_bone.h"
#include "tests/support/rigs.h"

namespace vatbake::test {
namespace {

/// A 1 m chain of 20 links on the warrior's hand.
Model warrior_with_whip() {
  Model model = samples::warrior();
  size_t parent = sim::find_bone(sim::rig_of(model), "hand.R");
  for (int i = 1; i <= 21; ++i) {
    model.nodes.push_back(
        {i < 21 ? fmt::format("whip_{}", i) : "whip_end", parent, compose({0, 0, 0.05})});
    parent = model.nodes.size() - 1;
  }
  return model;
}

Model moving_strand(double duration,
                    const std::function<void(double, const samples::Figure::Setter&)>& pose) {
  samples::Figure figure = strand(3, {0, -0.2, 0});
  figure.clip("clip", duration, pose);
  return std::move(figure).finish("skin");
}

double farthest_swing(const PoseFixture& fixture, const std::string& bone) {
  double most = 0;
  for (size_t tick = 0; tick < fixture.take.ticks; ++tick)
    most = std::max(most, angle_between(fixture.local(bone, tick).turn, {}));
  return most;
}

const sim::Dynamics tail{.chains = {"link_1"}};

TEST(Dynamics, ATwentyLinkChainHoldsTogetherThroughTheSpin) {
  PoseFixture fixture(warrior_with_whip(), 1.6, "attack");
  const sim::Collider trunk{.kind = sim::ShapeKind::capsule,
                            .bone = "spine",
                            .position = {0, -0.8, 0},
                            .end = {{0, 0.4, 0}},
                            .radius = 0.16};
  const sim::Dynamics whip{.chains = {"whip_1"},
                           .cone = {45 * degree},
                           .angular_spring = {},
                           .radius = {{0.01}},
                           .friction = 0.3};
  const sim::NodeReport report =
      apply(whip, {{trunk, {.kind = sim::ShapeKind::plane}}}, fixture.scope());
  EXPECT_LT(report.solve.stretch, 1e-3);
  EXPECT_EQ(report.solve.capped_ticks, 0);
  double widest = 0;
  double nearest = 1;
  for (size_t tick = 0; tick < fixture.take.ticks; ++tick) {
    for (int link = 2; link <= 20; ++link) {
      const std::string name = fmt::format("whip_{}", link);
      widest = std::max(
          widest, std::acos(std::min(rotate(fixture.local(name, tick).turn, {0, 0, 1}).z, 1.0)));
      const Vec3 in_spine = relative(fixture.world("spine", tick), fixture.world(name, tick)).move;
      nearest = std::min(
          {nearest, (in_spine - Vec3(0, std::clamp(in_spine.y, -0.8, 0.4), 0)).length() - 0.17,
           fixture.at(name, tick).y - 0.01});
    }
  }
  EXPECT_NEAR(widest, 45 * degree, 0.5 * degree);
  EXPECT_NEAR(nearest, 0, 0.0016);
}

TEST(Dynamics, AtRestOnAColliderNothingJitters) {
  PoseFixture fixture(strand(6, {0.1, 0, 0}).finish("skin"), 2);
  const sim::Dynamics rope{
      .chains = {"link_1"}, .angular_spring = {}, .damping = {3}, .friction = 0.5};
  apply(rope, {{{.position = {0.25, -0.2, 0}, .radius = 0.15}}, {}, {.preroll = 6}},
        fixture.scope());
  EXPECT_GT(fixture.at("link_end", 0).x, 0.3);
  EXPECT_LT(fixture.at("link_end", 0).y, -0.1);
  for (size_t tick = 1; tick < fixture.take.ticks; ++tick)
    ASSERT_LT((fixture.at("link_end", tick) - fixture.at("link_end", tick - 1)).length(), 1e-6);
}

TEST(Dynamics, ABodyPressedLightlyOnALimitDoesNotBounce) {
  for (const double side : {-1.0, 1.0}) {
    PoseFixture fixture(strand(1, {0.2 * side, 0, 0}).finish("skin"), 3);
    const sim::Range upward = side > 0 ? sim::Range{0, 20 * degree} : sim::Range{-20 * degree, 0};
    const sim::Dynamics lid{.bones = {"link_1"},
                            .angles = {{{sim::locked}, {sim::locked}, {upward}}},
                            .angular_spring = {},
                            .gravity_scale = {0.002}};
    apply(lid, {.solver = {.preroll = 0}}, fixture.scope());
    for (size_t tick = 1; tick < fixture.take.ticks; ++tick)
      ASSERT_LT(fixture.at("link_end", tick).y, fixture.at("link_end", tick - 1).y + 1e-9) << tick;
    EXPECT_NEAR(farthest_swing(fixture, "link_1"), 0, 0.02 * degree);
  }
}

TEST(Dynamics, AnAsymmetricHingeOpensOneWayOnly) {
  PoseFixture fixture(
      moving_strand(
          2,
          [](double share, auto& set) {
            set("base", Vec3(0), {0.2 * std::sin(20 * share), 0, 0.2 * std::sin(25 * share)});
          }),
      2, "clip");
  sim::Dynamics hinge{.bones = {"link_1"},
                      .angles = {{{{-20 * degree, 0}}, {sim::locked}, {sim::locked}}},
                      .angular_spring = {}};
  apply(hinge, {}, fixture.scope());
  Box3 angles;
  for (size_t tick = 0; tick < fixture.take.ticks; ++tick)
    angles.extendBy(turn_vector(fixture.local("link_1", tick).turn) / degree);
  EXPECT_THAT(angles.min, IsNear(Vec3(-20, 0, 0), 0.05));
  EXPECT_THAT(angles.max, IsNear(Vec3(0), 0.05));
}

TEST(Dynamics, NeitherSteadyTravelNorATeleportFlingsAnything) {
  PoseFixture fixture(
      moving_strand(2,
                    [](double share, auto& set) {
                      set("base", Vec3(0), {8 * share + (share > 0.5 ? 40 : 0), 0, 0});
                    }),
      2, "clip");
  sim::Dynamics node = tail;
  node.space = sim::Space::world;
  node.damping = {0};
  apply(node, {}, fixture.scope());
  EXPECT_LT(farthest_swing(fixture, "link_1"), 0.1 * degree);
}

TEST(Dynamics, EachSpaceFeelsOnlyItsOwnMotion) {
  const auto swing_in = [](sim::Space space, const std::string& moved) {
    PoseFixture fixture(samples::warrior(), 1);
    apply(sim::ModifyBone{{moved}, {.keys = {{0.2, Vec3(0)}, {0.5, {0, 0, 1}}}, .is_point = true}},
          fixture.scope());
    apply({.bones = {"earring_1.L"},
           .space = space,
           .space_bone = space == sim::Space::bone ? "chest" : ""},
          {}, fixture.scope());
    return farthest_swing(fixture, "earring_1.L") / degree;
  };
  EXPECT_GT(swing_in(sim::Space::world, "root"), 10);
  EXPECT_LT(swing_in(sim::Space::component, "root"), 0.01);
  EXPECT_GT(swing_in(sim::Space::component, "hips"), 10);
  EXPECT_LT(swing_in(sim::Space::bone, "hips"), 0.01);
}

TEST(Dynamics, ALoopHasNoSeamWhetherItSettlesOrNot) {
  for (const double damping : {4.0, 0.0}) {
    PoseFixture fixture(
        moving_strand(1,
                      [](double share, auto& set) {
                        set("base", Vec3(0), {0.1 * std::sin(2 * pi * share), 0, 0});
                      }),
        1, "clip");
    fixture.take.loops = true;
    const sim::NodeReport report = apply(
        {.chains = {"link_1"}, .angular_spring = {}, .damping = {damping}}, {}, fixture.scope());
    EXPECT_EQ(report.solve.blended > 0.1 * degree, damping == 0);
    const auto angle = [&](size_t tick) {
      return turn_vector(fixture.local("link_3", tick).turn).z / degree;
    };
    EXPECT_NEAR(angle(0), angle(240), 1e-6);
    double sharpest = 0;
    for (size_t tick = 1; tick < 240; ++tick)
      sharpest = std::max(sharpest, std::abs(angle(tick + 1) - 2 * angle(tick) + angle(tick - 1)));
    EXPECT_LT(std::abs(angle(1) - 2 * angle(0) + angle(239)), 1.2 * sharpest);
  }
}

TEST(Dynamics, ALongLoopIsRepeatedOnlyUntilItMeetsItsFirstPass) {
  const Model model = moving_strand(8, [](double share, auto& set) {
    set("base", Vec3(0), {0.2 * std::sin(16 * pi * share), 0, 0});
  });
  const sim::Dynamics damped{.chains = {"link_1"}, .damping = {6}};
  PoseFixture loop(model, 8, "clip");
  loop.take.loops = true;
  EXPECT_LT(apply(damped, {}, loop.scope()).solve.simulated, 12);
  PoseFixture twice(model, 16, "clip");
  apply(damped, {}, twice.scope());
  EXPECT_GT(farthest_swing(loop, "link_1"), degree);
  for (size_t tick = 0; tick < loop.take.ticks; ++tick) {
    ASSERT_LT(angle_between(loop.world("link_3", tick).turn,
                            twice.world("link_3", loop.last() + tick).turn),
              0.005 * degree)
        << tick;
  }
}

TEST(Dynamics, APinnedChainSagsBetweenItsEnds) {
  PoseFixture fixture(strand(6, {0.1, 0, 0}).finish("skin"), 1);
  apply({.chains = {"link_1"}, .angular_spring = {}, .pin_to = sim::constant({0.4, 0, 0})}, {},
        fixture.scope());
  EXPECT_THAT(fixture.at("link_end", 240), IsNear(Vec3(0.4, 0, 0), 1e-4));
  EXPECT_NEAR(fixture.at("link_4", 240).y, -0.2,
              0.02);  // a catenary of this length and span sags 0.201
}

TEST(Dynamics, ABlastBlowsOutwardAndOnlyOnceItComes) {
  PoseFixture fixture(strand(3, {0, -0.2, 0}).finish("skin"), 1);
  apply(tail,
        {.winds = {{.speed = sim::constant(30),
                    .center = sim::constant({0, -0.3, -1}),
                    .gusts = 0,
                    .start = 0.5,
                    .duration = 0.2}}},
        fixture.scope());
  EXPECT_NEAR(fixture.at("link_end", 119).z, 0, 1e-9);
  EXPECT_GT(fixture.at("link_end", 165).z, 0.05);
}

TEST(Dynamics, ASphereKeepsABodyIn) {
  PoseFixture fixture(strand(1, {0.5, 0, 0}).finish("skin"), 1);
  apply({.bones = {"link_1"}, .angular_spring = {}, .radius = {{0}}},
        {{{.position = {0.5, 0, 0}, .radius = 0.2, .keeps_in = true}}}, fixture.scope());
  EXPECT_NEAR((fixture.at("link_end", 240) - Vec3(0.5, 0, 0)).length(), 0.2, 1e-4);
}

TEST(Dynamics, TheNodesScaleDoesNotMatter) {
  const auto tip_with = [](double scale) {
    Model model = strand(3, Vec3(0.2, 0, 0) / scale).finish("skin");
    model.nodes[0].local = compose(Vec3(0), {}, Vec3(scale));
    PoseFixture fixture(std::move(model), 0.5);
    apply(tail, {}, fixture.scope());
    return fixture.at("link_end", 100);
  };
  EXPECT_LT(tip_with(1).y, -0.01);
  EXPECT_THAT(tip_with(100), IsNear(tip_with(1), 1e-6));
  EXPECT_THAT(tip_with(0.01), IsNear(tip_with(1), 1e-6));
}

TEST(Controls, ADrivenBoneFollowsItsCurve) {
  PoseFixture fixture(samples::warrior(), 0.7, "run", 30);
  apply(sim::DrivenBone{"thigh.L",
                        sim::BoneChannel::rotate_x,
                        {"plate_front.L"},
                        sim::BoneChannel::move_y,
                        {{-40, {1, 0, 0}}, {0, Vec3(0)}},
                        0.1},
        fixture.scope(1, true));
  for (size_t tick = 0; tick < fixture.take.ticks; ++tick) {
    const double thigh = turn_vector(fixture.local("thigh.R", tick).turn).x / degree;
    EXPECT_NEAR(fixture.local("plate_front.R", tick).move.y,
                0.02 + 0.1 * std::clamp(-thigh / 40, 0.0, 1.0), 1e-6);
  }
}

TEST(Controls, LookAtPointsWithinItsLimitAndAlphaHalvesIt) {
  for (const auto& [limit, alpha, angle] :
       {std::tuple(180, 1.0, 90), {30, 1, 30}, {180, 0.5, 45}}) {
    PoseFixture fixture(samples::warrior(), 0);
    apply(sim::LookAt{{"head"}, sim::constant({3, 1.55, 0}), Vec3(0, 0, 1), limit * degree},
          fixture.scope(alpha));
    EXPECT_THAT(turn_vector(fixture.world("head", 0).turn),
                IsNear(Vec3(0, angle * degree, 0), 1e-9));
  }
}

TEST(Controls, AMirroredNodeGivesTheMirrorImage) {
  Model model = samples::warrior();
  // As many rigs have it: the right side's axes are not the left's.
  const sim::Rig rig = sim::rig_of(model);
  const Mat4 flip = compose(Vec3(0), axis_angle({1, 0, 0}, pi));
  const size_t arm = find_bone(rig, "arm.R");
  model.nodes[arm].local = flip * model.nodes[arm].local;
  for (const size_t child : rig.children[arm]) model.nodes[child].local *= flip;
  PoseFixture fixture(std::move(model), 0);
  const sim::ModifyBone node{
      {"arm.L"}, sim::constant({0.1, 0.2, 0.3}), sim::constant({20, 30, 40})};
  for (const bool mirrored : {false, true}) apply(node, fixture.scope(1, mirrored));
  EXPECT_THAT(fixture.at("hand.R", 0), IsNear(fixture.at("hand.L", 0) * Vec3(-1, 1, 1), 1e-9));
  EXPECT_THAT(fixture.at("arm.L", 0), IsNear(Vec3(0.34, 1.65, 0.3), 1e-9));
}

}  // namespace
}  // namespace vatbake::test
