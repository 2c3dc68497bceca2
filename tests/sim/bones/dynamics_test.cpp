#include "samples/samples.h"
#include "sim/pose/controls.h"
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

double farthest_swing(const Stage& stage, const std::string& bone) {
  double most = 0;
  for (size_t tick = 0; tick < stage.take.ticks; ++tick)
    most = std::max(most, angle_between(stage.local(bone, tick).turn, {}));
  return most;
}

const sim::Dynamics tail{.chains = {"link_1"}};

TEST(Dynamics, ATwentyLinkChainHoldsTogetherThroughTheSpin) {
  Stage stage(warrior_with_whip(), 1.6, "attack");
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
  const sim::ChainReport report =
      apply(whip, {{trunk, {.kind = sim::ShapeKind::plane}}}, stage.scope());
  EXPECT_LT(report.stretch, 1e-3);
  EXPECT_EQ(report.capped_ticks, 0);
  double widest = 0;
  double nearest = 1;
  for (size_t tick = 0; tick < stage.take.ticks; ++tick) {
    for (int link = 2; link <= 20; ++link) {
      const std::string name = fmt::format("whip_{}", link);
      widest = std::max(
          widest, std::acos(std::min(rotate(stage.local(name, tick).turn, {0, 0, 1}).z, 1.0)));
      const Vec3 in_spine = relative(stage.world("spine", tick), stage.world(name, tick)).move;
      nearest = std::min(
          {nearest, (in_spine - Vec3(0, std::clamp(in_spine.y, -0.8, 0.4), 0)).length() - 0.17,
           stage.at(name, tick).y - 0.01});
    }
  }
  EXPECT_NEAR(widest, 45 * degree, 0.5 * degree);
  EXPECT_NEAR(nearest, 0, 0.0016);
}

TEST(Dynamics, AtRestOnAColliderNothingJitters) {
  Stage stage(strand(6, {0.1, 0, 0}).finish("skin"), 2);
  const sim::Dynamics rope{
      .chains = {"link_1"}, .angular_spring = {}, .damping = {3}, .friction = 0.5};
  apply(rope, {{{.position = {0.25, -0.2, 0}, .radius = 0.15}}, {}, {.preroll = 6}}, stage.scope());
  EXPECT_GT(stage.at("link_end", 0).x, 0.3);
  EXPECT_LT(stage.at("link_end", 0).y, -0.1);
  for (size_t tick = 1; tick < stage.take.ticks; ++tick)
    ASSERT_LT((stage.at("link_end", tick) - stage.at("link_end", tick - 1)).length(), 1e-6);
}

TEST(Dynamics, ABodyPressedLightlyOnALimitDoesNotBounce) {
  for (const double side : {-1.0, 1.0}) {
    Stage stage(strand(1, {0.2 * side, 0, 0}).finish("skin"), 3);
    const sim::Range upward = side > 0 ? sim::Range{0, 20 * degree} : sim::Range{-20 * degree, 0};
    const sim::Dynamics lid{.bones = {"link_1"},
                            .angles = {{{sim::locked}, {sim::locked}, {upward}}},
                            .angular_spring = {},
                            .gravity_scale = {0.002}};
    apply(lid, {.solver = {.preroll = 0}}, stage.scope());
    for (size_t tick = 1; tick < stage.take.ticks; ++tick)
      ASSERT_LT(stage.at("link_end", tick).y, stage.at("link_end", tick - 1).y + 1e-9) << tick;
    EXPECT_NEAR(farthest_swing(stage, "link_1"), 0, 0.02 * degree);
  }
}

TEST(Dynamics, AnAsymmetricHingeOpensOneWayOnly) {
  Stage stage(
      moving_strand(
          2,
          [](double share, auto& set) {
            set("base", Vec3(0), {0.2 * std::sin(20 * share), 0, 0.2 * std::sin(25 * share)});
          }),
      2, "clip");
  sim::Dynamics hinge{.bones = {"link_1"},
                      .angles = {{{{-20 * degree, 0}}, {sim::locked}, {sim::locked}}},
                      .angular_spring = {}};
  apply(hinge, {}, stage.scope());
  Box3 angles;
  for (size_t tick = 0; tick < stage.take.ticks; ++tick)
    angles.extendBy(turn_vector(stage.local("link_1", tick).turn) / degree);
  EXPECT_THAT(angles.min, IsNear(Vec3(-20, 0, 0), 0.05));
  EXPECT_THAT(angles.max, IsNear(Vec3(0), 0.05));
}

TEST(Dynamics, NeitherSteadyTravelNorATeleportFlingsAnything) {
  Stage stage(moving_strand(2,
                            [](double share, auto& set) {
                              set("base", Vec3(0), {8 * share + (share > 0.5 ? 40 : 0), 0, 0});
                            }),
              2, "clip");
  sim::Dynamics node = tail;
  node.space = sim::Space::world;
  node.damping = {0};
  apply(node, {}, stage.scope());
  EXPECT_LT(farthest_swing(stage, "link_1"), 0.1 * degree);
}

TEST(Dynamics, EachSpaceFeelsOnlyItsOwnMotion) {
  const auto swing_in = [](sim::Space space, const std::string& moved) {
    Stage stage(samples::warrior(), 1);
    apply(sim::ModifyBone{{moved}, {.keys = {{0.2, Vec3(0)}, {0.5, {0, 0, 1}}}, .is_point = true}},
          stage.scope());
    apply({.bones = {"earring_1.L"},
           .space = space,
           .space_bone = space == sim::Space::bone ? "chest" : ""},
          {}, stage.scope());
    return farthest_swing(stage, "earring_1.L") / degree;
  };
  EXPECT_GT(swing_in(sim::Space::world, "root"), 10);
  EXPECT_LT(swing_in(sim::Space::component, "root"), 0.01);
  EXPECT_GT(swing_in(sim::Space::component, "hips"), 10);
  EXPECT_LT(swing_in(sim::Space::bone, "hips"), 0.01);
}

TEST(Dynamics, ALoopHasNoSeamWhetherItSettlesOrNot) {
  for (const double damping : {4.0, 0.0}) {
    Stage stage(moving_strand(1,
                              [](double share, auto& set) {
                                set("base", Vec3(0), {0.1 * std::sin(2 * pi * share), 0, 0});
                              }),
                1, "clip");
    stage.take.loops = true;
    const sim::ChainReport report = apply(
        {.chains = {"link_1"}, .angular_spring = {}, .damping = {damping}}, {}, stage.scope());
    EXPECT_EQ(report.blended > 0.1 * degree, damping == 0);
    const auto angle = [&](size_t tick) {
      return turn_vector(stage.local("link_3", tick).turn).z / degree;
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
  Stage loop(model, 8, "clip");
  loop.take.loops = true;
  EXPECT_LT(apply(damped, {}, loop.scope()).simulated, 12);
  Stage twice(model, 16, "clip");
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
  Stage stage(strand(6, {0.1, 0, 0}).finish("skin"), 1);
  apply({.chains = {"link_1"}, .angular_spring = {}, .pin_to = sim::constant({0.4, 0, 0})}, {},
        stage.scope());
  EXPECT_THAT(stage.at("link_end", 240), IsNear(Vec3(0.4, 0, 0), 1e-4));
  EXPECT_NEAR(stage.at("link_4", 240).y, -0.2,
              0.02);  // a catenary of this length and span sags 0.201
}

TEST(Dynamics, ABlastBlowsOutwardAndOnlyOnceItComes) {
  Stage stage(strand(3, {0, -0.2, 0}).finish("skin"), 1);
  apply(tail,
        {.winds = {{.speed = sim::constant(30),
                    .center = sim::constant({0, -0.3, -1}),
                    .gusts = 0,
                    .start = 0.5,
                    .duration = 0.2}}},
        stage.scope());
  EXPECT_NEAR(stage.at("link_end", 119).z, 0, 1e-9);
  EXPECT_GT(stage.at("link_end", 165).z, 0.05);
}

TEST(Dynamics, ASphereKeepsABodyIn) {
  Stage stage(strand(1, {0.5, 0, 0}).finish("skin"), 1);
  apply({.bones = {"link_1"}, .angular_spring = {}, .radius = {{0}}},
        {{{.position = {0.5, 0, 0}, .radius = 0.2, .keeps_in = true}}}, stage.scope());
  EXPECT_NEAR((stage.at("link_end", 240) - Vec3(0.5, 0, 0)).length(), 0.2, 1e-4);
}

TEST(Dynamics, TheNodesScaleDoesNotMatter) {
  const auto tip_with = [](double scale) {
    Model model = strand(3, Vec3(0.2, 0, 0) / scale).finish("skin");
    model.nodes[0].local = compose(Vec3(0), {}, Vec3(scale));
    Stage stage(std::move(model), 0.5);
    apply(tail, {}, stage.scope());
    return stage.at("link_end", 100);
  };
  EXPECT_LT(tip_with(1).y, -0.01);
  EXPECT_THAT(tip_with(100), IsNear(tip_with(1), 1e-6));
  EXPECT_THAT(tip_with(0.01), IsNear(tip_with(1), 1e-6));
}

TEST(Controls, ADrivenBoneFollowsItsCurve) {
  Stage stage(samples::warrior(), 0.7, "run", 30);
  apply(sim::DrivenBone{"thigh.L",
                        sim::BoneChannel::rotate_x,
                        {"plate_front.L"},
                        sim::BoneChannel::move_y,
                        {{-40, {1, 0, 0}}, {0, Vec3(0)}},
                        0.1},
        stage.scope(1, true));
  for (size_t tick = 0; tick < stage.take.ticks; ++tick) {
    const double thigh = turn_vector(stage.local("thigh.R", tick).turn).x / degree;
    EXPECT_NEAR(stage.local("plate_front.R", tick).move.y,
                0.02 + 0.1 * std::clamp(-thigh / 40, 0.0, 1.0), 1e-6);
  }
}

TEST(Controls, LookAtPointsWithinItsLimitAndAlphaHalvesIt) {
  for (const auto& [limit, alpha, angle] :
       {std::tuple(180, 1.0, 90), {30, 1, 30}, {180, 0.5, 45}}) {
    Stage stage(samples::warrior(), 0);
    apply(sim::LookAt{{"head"}, sim::constant({3, 1.55, 0}), Vec3(0, 0, 1), limit * degree},
          stage.scope(alpha));
    EXPECT_THAT(turn_vector(stage.world("head", 0).turn), IsNear(Vec3(0, angle * degree, 0), 1e-9));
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
  Stage stage(std::move(model), 0);
  const sim::ModifyBone node{
      {"arm.L"}, sim::constant({0.1, 0.2, 0.3}), sim::constant({20, 30, 40})};
  for (const bool mirrored : {false, true}) apply(node, stage.scope(1, mirrored));
  EXPECT_THAT(stage.at("hand.R", 0), IsNear(stage.at("hand.L", 0) * Vec3(-1, 1, 1), 1e-9));
  EXPECT_THAT(stage.at("arm.L", 0), IsNear(Vec3(0.34, 1.65, 0.3), 1e-9));
}

}  // namespace
}  // namespace vatbake::test
