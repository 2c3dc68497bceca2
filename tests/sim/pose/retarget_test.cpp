#include "sim/pose/retarget.h"

#include "samples/humanoid.h"
#include "sim/scene/deform.h"
#include "tests/support/files.h"
#include "tests/support/rigs.h"

namespace vatbake::test {
namespace {

/// Upper arm, lower arm, hand, upper leg, lower leg and foot, with {0} for the side.
struct Naming {
  std::array<std::string, 6> limbs;
  std::array<std::string, 2> sides;

  [[nodiscard]] std::string of(size_t limb, size_t side = 0) const {
    return fmt::format(fmt::runtime(limbs[limb]), sides[side]);
  }
};

const Naming mixamo_names{{"mixamorig:{}Arm", "mixamorig:{}ForeArm", "mixamorig:{}Hand",
                           "mixamorig:{}UpLeg", "mixamorig:{}Leg", "mixamorig:{}Foot"},
                          {"Left", "Right"}};
const Naming vrm_names{{"J_Bip_{}_UpperArm", "J_Bip_{}_LowerArm", "J_Bip_{}_Hand",
                        "J_Bip_{}_UpperLeg", "J_Bip_{}_LowerLeg", "J_Bip_{}_Foot"},
                       {"L", "R"}};
const Naming unreal_names{
    {"upperarm_{}", "lowerarm_{}", "hand_{}", "thigh_{}", "calf_{}", "foot_{}"}, {"l", "r"}};
const Naming unknown_names{{"a{}", "b{}", "c{}", "d{}", "e{}", "f{}"}, {"1", "2"}};

/// Short legs and long arms, in a T pose. The samples' person has its arms down.
samples::Figure dwarf_figure(const Naming& names) {
  samples::Figure figure(plain_palette().materials);
  figure.bone("origin", "", Vec3(0));
  figure.bone("pelvis", "origin", {0, 0.55, 0});
  figure.bone("torso", "pelvis", {0, 0.8, 0});
  figure.limb("torso", {0, 0.55, 0}, {0, 1.2, 0}, Vec2(0.15), 0);
  for (size_t side = 0; side < 2; ++side) {
    const std::array<Vec3, 6> joints{{{0.2, 1, 0},
                                      {0.55, 1, 0},
                                      {0.9, 1, 0},
                                      {0.15, 0.5, 0},
                                      {0.15, 0.3, 0.01},
                                      {0.15, 0.05, 0}}};
    for (size_t i = 0; i < 6; ++i) {
      const std::string top = i == 0 ? "torso" : "pelvis";
      figure.bone(names.of(i, side), i % 3 == 0 ? top : names.of(i - 1, side),
                  joints[i] * Vec3(side == 0 ? 1 : -1, 1, 1));
    }
  }
  return figure;
}

Model dwarf(const Naming& names) {
  return dwarf_figure(names).finish("skin");
}

Model with_clips_of(const Model& from, Model to, const sim::RetargetSettings& settings = {}) {
  Notes notes;
  to.clips = clips_for(from, to, settings, notes);
  return to;
}

void expect_arms_point_alike(const Model& from, const Model& to, const Naming& names) {
  const PoseFixture source(from, 0.7, "run", 30);
  const PoseFixture result(to, 0.7, "run", 30);
  for (size_t tick = 0; tick < source.last(); tick += 3) {
    EXPECT_THAT(
        (result.at(names.of(1), tick) - result.at(names.of(0), tick)).normalized(),
        IsNear((source.at("forearm.L", tick) - source.at("arm.L", tick)).normalized(), 1e-4));
    EXPECT_THAT(
        (result.at(names.of(2, 1), tick) - result.at(names.of(1, 1), tick)).normalized(),
        IsNear((source.at("hand.R", tick) - source.at("forearm.R", tick)).normalized(), 1e-4));
  }
}

TEST(Retarget, LimbsPointAsInTheSourceWhateverTheNamesAndTheRestPose) {
  const Model person = samples::humanoid().finish("skin");
  for (const Naming& names : {mixamo_names, vrm_names, unreal_names})
    expect_arms_point_alike(person, with_clips_of(person, dwarf(names)), names);
}

TEST(Retarget, ASkeletonThatDiffersOnlyInItsBonesAxesPlaysTheSame) {
  const Model person = samples::humanoid().finish("skin");
  Model turned = person;
  const Quat quarter = axis_angle({0, 0, 1}, 90 * degree);
  const sim::Rig rig = sim::rig_of(person);
  for (size_t bone = 0; bone < turned.nodes.size(); ++bone) {
    if (!rig.is_bone[bone]) continue;
    Transform local = rig.rest[bone];
    local.turn = local.turn * quarter;
    if (rig.parents[bone] && rig.is_bone[*rig.parents[bone]])
      local = within({.turn = ~quarter}, local);
    turned.nodes[bone].local = local.matrix();
    turned.nodes[bone].factors.reset();
  }
  turned.meshes.clear();
  for (Node& node : turned.nodes) node.mesh = node.skin = std::nullopt;
  expect_arms_point_alike(
      person, with_clips_of(person, turned),
      {{"arm.{}", "forearm.{}", "hand.{}", "thigh.{}", "shin.{}", "foot.{}"}, {"L", "R"}});
}

TEST(Retarget, FeetThatStandStillInTheSourceStandStillOnTheFloor) {
  samples::Figure figure = samples::humanoid();
  figure.clip("squat", 1, [](double share, const samples::Figure::Setter& set) {
    samples::crouch(set, 10 + 50 * share);
  });
  const PoseFixture source(std::move(figure).finish("skin"), 1, "squat", 30);
  const PoseFixture result(with_clips_of(source.model, dwarf(unreal_names)), 1, "squat", 30);
  for (size_t tick = 0; tick < result.last(); ++tick) {
    // The source's ankle rises a little, as its knee is bent at rest. Its hips are 0.94 m high.
    Vec3 expected = result.at("foot_l", 0);
    expected.y = 0.05 + (source.at("foot.L", tick).y - 0.08) * 0.5 / 0.94;
    ASSERT_THAT(result.at("foot_l", tick), IsNear(expected, 1e-3));
  }
  EXPECT_LT(result.at("pelvis", 29).y, 0.36);
}

TEST(Retarget, ALargeHeadLiesOnTheFloorAndNotInIt) {
  samples::Figure person = samples::humanoid();
  person.clip("lie", 1, [](double /*share*/, const samples::Figure::Setter& set) {
    set("hips", {-90, 0, 0}, {0, -0.85, 0});
  });
  samples::Figure figure = dwarf_figure(unreal_names);
  figure.bone("head", "torso", {0, 1.2, 0});
  figure.limb("head", {0, 1.2, 0}, {0, 1.6, 0}, Vec2(0.35), 0);
  const Model result =
      with_clips_of(std::move(person).finish("skin"), std::move(figure).finish("skin"));
  const auto skinned =
      std::ranges::find_if(result.nodes, [](const Node& node) { return node.skin.has_value(); });
  const Mesh lying = deformed(result, skinned - result.nodes.begin(),
                              world_transforms(result, result.clips.back(), 0.5), {});
  EXPECT_NEAR(bounds_of(lying.positions).min.y, 0, 0.03);
}

TEST(Retarget, UnknownNamesAreMappedByHandOrNamedInTheError) {
  const Model person = samples::humanoid().finish("skin");
  EXPECT_THAT(error_of([&] { return with_clips_of(person, dwarf(unknown_names), {true}); }),
              testing::HasSubstr(R"(no bone of the model was recognised as "left_upper_arm")"));
  sim::RetargetSettings settings;
  const std::array<std::string, 6> own{"arm", "forearm", "hand", "thigh", "shin", "foot"};
  for (size_t i = 0; i < 12; ++i)
    settings.bones.push_back(
        {.from = own[i % 6] + (i < 6 ? ".L" : ".R"), .to = unknown_names.of(i % 6, i / 6)});
  expect_arms_point_alike(person, with_clips_of(person, dwarf(unknown_names), settings),
                          unknown_names);
}

}  // namespace
}  // namespace vatbake::test
