// What `bones` and `pack` do to whole clips: travel, loops, additive clips and grids.
#include "io/gltf/writer.h"
#include "samples/samples.h"
#include "tests/support/baked.h"
#include "tests/support/rigs.h"

namespace vatbake::test {
namespace {

using testing::Contains;
using testing::IsEmpty;

struct BoneClips : Baking {
  static constexpr double stride = 0.45;  // m, of the hound's walk
  static constexpr double cycle = 0.8;    // s

  nlohmann::json report;
  Model result;
  sim::Rig rig;

  void bake(const Model& source, const std::string& flags, const std::string& job = "") {
    scratch.write("in.glb", io::encode_glb(source));
    scratch.write("job.toml", "kind = \"bones\"\ninput = \"in.glb\"\n" + job);
    report = run("bones --job job.toml -o out.glb " + flags);
    Notes notes;
    result = read_model(scratch / "out.glb", notes).model;
    rig = sim::rig_of(result);
  }

  [[nodiscard]] Vec3 at(const std::string& clip, const std::string& bone, double time) const {
    return pose_of(rig, clip, bone, time).move;
  }

  [[nodiscard]] nlohmann::json packed_clip(const std::string& name) const {
    return nlohmann::json::parse(io::read_file(scratch / name))["clips"][0];
  }
};

TEST_F(BoneClips, ALoopThatTravelsWarnsUntilAChoiceIsMade) {
  bake(samples::hound(), "--clip walk --chain tail_1 --loop");
  EXPECT_THAT(codes_in(report), testing::ElementsAre("loop_travels"));
  bake(samples::hound(), "--clip walk --chain tail_1 --loop --root-motion keep");
  EXPECT_THAT(codes_in(report), IsEmpty());
  EXPECT_NEAR(report["clips"][0]["travel"][2], stride, 1e-5);
  EXPECT_NEAR(report["clips"][0]["speed"], stride / cycle, 1e-5);
  EXPECT_NEAR(at("walk", "root", cycle).z, stride, 1e-5);
}

TEST_F(BoneClips, TheExtractedPathAndTheClipInPlaceAddUpToTheSource) {
  const Model source = samples::hound();
  const sim::Rig before = sim::rig_of(source);
  bake(source, "--clip walk --root-motion extract");
  const nlohmann::json path = report["clips"][0]["path"];
  ASSERT_EQ(path.size(), 25);
  for (size_t frame = 0; frame < path.size(); ++frame) {
    const double time = static_cast<double>(frame) / 30;
    EXPECT_THAT(at("walk", "root", time), IsNear(Vec3(0), 1e-5));
    for (const char* bone : {"head", "paw_back.L"}) {
      EXPECT_THAT(at("walk", bone, time) + Vec3(path[frame][0], path[frame][1], path[frame][2]),
                  IsNear(pose_of(before, "walk", bone, time).move, 1e-5));
    }
  }
  bake(source, "--clip walk --root-motion in-place");
  EXPECT_FALSE(report["clips"][0].contains("path"));
  EXPECT_THAT(at("walk", "hips", cycle), IsNear(at("walk", "hips", 0), 1e-5));
}

TEST_F(BoneClips, APackOfExtractedMotionLoopsAndRecordsItsSpeed) {
  bake(samples::hound(), "--clip walk --chain tail_1 --loop --root-motion extract --pack a");
  run("pack in.glb -o b --clip walk --root-motion extract");
  for (const char* manifest : {"a/out_vat.vat.json", "b/in_vat.vat.json"}) {
    const nlohmann::json clip = packed_clip(manifest);
    EXPECT_EQ(clip["loop"], true);
    EXPECT_EQ(clip["path"].size(), clip["frames"].get<size_t>() + 1);
    EXPECT_NEAR(clip["path"].back()[2], stride, 1e-5);
    EXPECT_NEAR(clip["speed"], stride / cycle, 1e-5);
    EXPECT_EQ(scratch.run(std::string("verify ") + manifest).code, 0);
  }
  run("pack in.glb -o c --clip walk");
  EXPECT_EQ(packed_clip("c/in_vat.vat.json")["loop"], false);
}

TEST_F(BoneClips, ASeamInTheSourceWarnsAndIsClosedOnRequest) {
  samples::Figure figure = strand(3, {0, -0.2, 0});
  figure.clip("sway", 1, [](double share, const samples::Figure::Setter& set) {
    set("base", {0, 0, 20 * std::sin(1.9 * pi * share)}, Vec3(0));
  });
  const Model source = std::move(figure).finish("skin");
  bake(source, "--chain link_2 --loop");
  EXPECT_THAT(codes_in(report), testing::ElementsAre("not_a_loop"));
  bake(source, "--chain link_2 --loop --close-loops");
  EXPECT_THAT(codes_in(report), IsEmpty());
  EXPECT_THAT(at("sway", "link_end", 1), IsNear(at("sway", "link_end", 0), 1e-5));
  EXPECT_THAT(at("sway", "link_2", 0), IsNear(Vec3(0, -0.2, 0), 1e-5));
  EXPECT_EQ(scratch.run("verify out.glb").code, 0);
}

TEST_F(BoneClips, ALoopThatClimbsAHillHasNoSeam) {
  bake(samples::hound(),
       "--clip walk --loop --close-loops --root-motion keep --set ground.slope=15",
       R"(node = [{kind = "feet", feet = "paw_*"}])");
  EXPECT_THAT(codes_in(report), IsEmpty());
  EXPECT_NEAR(at("walk", "hips", cycle).y - at("walk", "hips", 0).y, stride * std::tan(15 * degree),
              1e-3);
}

TEST_F(BoneClips, AOneShotSettlesBackToItsLastPose) {
  const Model source = samples::warrior();
  const Vec3 last = pose_of(sim::rig_of(source), "attack", "flail_3", 1.6).move;
  const std::string job = R"(node = [{chain = "flail_1", force = [10, 0, 0]}])";
  bake(source, "--clip attack", job);
  EXPECT_THAT(at("attack", "flail_3", 1.6), testing::Not(IsNear(last, 0.01)));
  const Vec3 middle = at("attack", "flail_3", 1);
  bake(source, "--clip attack --settle 0.4", job);
  EXPECT_THAT(at("attack", "flail_3", 1.6), IsNear(last, 1e-5));
  EXPECT_THAT(at("attack", "flail_3", 1), IsNear(middle, 1e-5));
}

TEST_F(BoneClips, AnAdditiveClipOnItsReferenceGivesTheOriginal) {
  const Model source = samples::acrobat();
  bake(source, "--clip flail --additive flail", "additive.reference = \"grind\"");
  EXPECT_EQ(report["clips"][0]["additive"], true);
  const auto turn = [&](const Model& model, const std::string& clip, double time) {
    const sim::Rig own = sim::rig_of(model);
    Pose pose = own.rest;
    sample(find_clip(own, clip), time, pose);
    return pose[find_bone(own, "arm.L")].turn;  // which is no turn at rest
  };
  for (const double time : {0.0, 0.2, 0.4}) {
    EXPECT_LT(angle_between(turn(source, "grind", 0) * turn(result, "flail", time),
                            turn(source, "flail", time)),
              0.1 * degree);
  }
}

TEST_F(BoneClips, AGridHasAClipForEachPointWithItsDynamicsAndItsParameters) {
  bake(samples::flyer(), "", R"(
    new_clip = [{name = "look", duration = 0.2, grid = {yaw = [-70, 0, 70], pitch = [0, 45]}}]
    [[node]]
    kind = "aim"
    bone = "body"
    yaw = "yaw"
    pitch = "pitch"
    poses = [{clip = "level_right", at = [-70, 0]}, {clip = "level_ahead", at = [0, 0]},
             {clip = "level_left", at = [70, 0]}, {clip = "up_right", at = [-70, 45]},
             {clip = "up_ahead", at = [0, 45]}, {clip = "up_left", at = [70, 45]}]
    [[node]]
    chain = "tail_1"
  )");
  ASSERT_EQ(report["clips"].size(), 6);
  const nlohmann::json last = report["clips"][5];
  EXPECT_EQ(last["grid"],
            nlohmann::json::parse(R"({"name": "look", "at": {"pitch": 45, "yaw": 70}})"));
  EXPECT_THAT(at(last["name"], "neck_end", 0), IsNear(at("up_left", "neck_end", 0), 1e-4));
  EXPECT_LT(at(last["name"], "tail_end", 0).y, at("up_left", "tail_end", 0).y - 0.02);
}

TEST_F(BoneClips, ANodeSamplesAClipThatTheSameJobMadeButNoClipSamplesItself) {
  const std::string job = R"(
    new_clip = [{name = "second", duration = 1}, {name = "first", duration = 1}]
    [[node]]
    kind = "modify"
    clips = "first"
    bones = "root"
    move = [0, 2, 0]
    [[node]]
    kind = "layer"
    clip = "first"
  )";
  bake(samples::hound(), "", job + "clips = \"second\"");
  EXPECT_THAT(at("second", "root", 0.5), IsNear(Vec3(0, 2, 0), 1e-5));
  scratch.write("cycle.toml", job);
  EXPECT_THAT(scratch.run("bones in.glb -o b.glb --job cycle.toml").err,
              testing::HasSubstr("cannot be sampled before it is done"));
}

TEST_F(BoneClips, APathGivesItsSlopeItsVerticalSpeedAndItsDrop) {
  bake(samples::hound(), "", R"(
    new_clip = [{name = "hill", duration = 3}]
    parameter = [{name = "path", value = [[0, 0, 0, 0], [1, 0, 2, 2], [2, 0, 0.5, 2], [3, 0, 0.5, 3]]},
                 {name = "slope", value = "path", measure = "slope"},
                 {name = "rise", value = "path", measure = "vertical_speed"},
                 {name = "drop", value = "path", measure = "drop_height"}]
  )");
  const nlohmann::json values = report["clips"][0]["parameters"];
  EXPECT_NEAR(values["slope"][15], 45, 1e-3);
  EXPECT_NEAR(values["rise"][45], -1.5, 1e-3);
  EXPECT_NEAR(values["drop"][15], 0, 1e-3);
  EXPECT_NEAR(values["drop"][75], 1.5, 1e-3);
}

TEST_F(BoneClips, OneJobWithOptionalNodesServesAMixedCast) {
  const std::string job = R"(
    collider = [{bone = "neck", optional = true, radius = 0.01}]
    node = [{chain = ["ponytail_1", "tail_1"], optional = true},
            {chain = "ear_1.L", mirror = true, optional = true},
            {kind = "feet", feet = "paw_*", optional = true}]
  )";
  bake(samples::hound(), "--clip crouch", job);
  EXPECT_EQ(report["clips"][0]["nodes"].size(), 3);
  bake(samples::warrior(), "--clip run", job);
  EXPECT_EQ(report["clips"][0]["nodes"].size(), 1);
  EXPECT_THAT(codes_in(report), Contains("left_out"));
}

TEST_F(BoneClips, InitsJobKeepsATailOffTheGroundWithNoRadiusTyped) {
  const Model source = samples::hound();
  scratch.write("in.glb", io::encode_glb(source));
  const std::string job = scratch.run("init bones in.glb").out;
  EXPECT_THAT(job, testing::HasSubstr("feel = \"ear\""));
  scratch.write("init.toml", job);
  EXPECT_THAT(codes_in(run("bones --job init.toml -o out.glb")), IsEmpty());
  Notes notes;
  result = read_model(scratch / "out.glb", notes).model;
  rig = sim::rig_of(result);
  EXPECT_LT(pose_of(sim::rig_of(source), "crouch", "tail_end", 1).move.y, -0.05);
  EXPECT_NEAR(at("crouch", "tail_end", 1).y, 0.015, 0.008);  // the skin's radius there
}

TEST_F(BoneClips, AFeelSetsWhatTheNodeDoesNot) {
  const auto sag = [&](const std::string& keys) {
    bake(samples::flyer(), "--clip level_ahead", "node = [{chain = \"tail_1\", " + keys + "}]");
    return 1.44 - at("level_ahead", "tail_end", 0).y;
  };
  EXPECT_NEAR(sag(R"(feel = "tail")"), 0, 1e-4);
  EXPECT_GT(sag(R"(feel = "chain")"), 0.8);
  EXPECT_NEAR(sag(R"(gravity_scale = 0, feel = "chain")"), 0, 1e-4);
}

TEST_F(BoneClips, ClipsFromTakesWildcards) {
  Model one = samples::hound();
  one.clips.resize(1);
  for (const char* name : {"clips/trot.glb", "clips/amble.glb"})
    scratch.write(name, io::encode_glb(one));
  bake(samples::hound(), "--clips-from 'clips/*.glb'");
  ASSERT_EQ(result.clips.size(), 4);
  EXPECT_EQ(result.clips[2].name, "amble");
  EXPECT_THAT(scratch.run("bones in.glb -o b.glb --clips-from 'clips/*.fbx'").err,
              testing::HasSubstr("matches no file of clips"));
}

}  // namespace
}  // namespace vatbake::test
