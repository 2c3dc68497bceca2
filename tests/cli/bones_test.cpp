#include <nlohmann/json.hpp>

#include "io/gltf/writer.h"
#include "io/model/reader.h"
#include "samples/samples.h"
#include "tests/support/files.h"
#include "tests/support/rigs.h"

namespace vatbake::test {
namespace {

using testing::HasSubstr;

struct Bones : testing::Test {
  Scratch scratch;
  Model source = samples::warrior();
  io::Path model = scratch.write("w.glb", io::encode_glb(source));
  std::string job = " --job '" + source_file("samples/warrior/warrior.toml").string() + "' ";

  Model bake(const std::string& flags, const std::string& output = "out.glb") {
    const Outcome outcome = scratch.run("bones " + flags + " -o " + output);
    EXPECT_EQ(outcome.code, 0) << outcome.err;
    Notes notes;
    return read_model(scratch / output, notes).model;
  }
};

Transform pose_of(const Model& model, const std::string& clip, const std::string& bone,
                  double time) {
  return test::pose_of(sim::rig_of(model), clip, bone, time);
}

size_t key_count(const Model& model) {
  size_t count = 0;
  for (const Clip& clip : model.clips) {
    for (const Track& track : clip.tracks) count += track.times.size();
  }
  return count;
}

TEST_F(Bones, TheWarriorIsSoundAtAnyFrameRateAndThreadCount) {
  const Model slow = bake(job, "a/w.glb");
  const Outcome verified = scratch.run("verify a");
  EXPECT_THAT(verified.out, testing::Not(has_pattern("fault|warning")));
  bake(job + "--threads 1", "b/w.glb");
  EXPECT_EQ(snapshot(scratch / "a"), snapshot(scratch / "b"));
  bake(job, "c/w.fbx");
  EXPECT_EQ(scratch.run("verify c --against a").code, 0);
  const Model fast = bake(job + "--fps 120");
  bake(job + "--seed 2 --chain spine:chest", "d/w.glb");
  EXPECT_EQ(scratch.run("verify d --against a").code, 1);
  for (int frame = 0; frame <= 48; frame += 4) {
    for (const char* bone : {"flail_3", "ponytail_4", "strap_back_2.R"}) {
      EXPECT_LT(angle_between(pose_of(slow, "attack", bone, frame / 30.0).turn,
                              pose_of(fast, "attack", bone, frame / 30.0).turn),
                0.01 * degree);
    }
  }
}

TEST_F(Bones, AModelWithoutItsManifestIsToldSo) {
  bake("w.glb --clip run --chain ponytail_1");
  for (const char* command : {"verify w.glb", "verify out.glb --against w.glb"}) {
    const Outcome outcome = scratch.run(command);
    EXPECT_EQ(outcome.code, 3);
    EXPECT_THAT(outcome.err, HasSubstr("w.glb: has no *.vat.json file beside it"));
  }
}

TEST_F(Bones, ABoneThatOneClipGainsIsKeyedAtRestInTheOthers) {
  const Model result = bake(
      R"(w.glb --set 'node=[{kind="modify", clips="idle", bones="hand.L", rotate=[0,40,0]}]')");
  const sim::Rig rig = sim::rig_of(result);
  const size_t hand = find_bone(rig, "hand.L");
  Pose pose = rig.rest;
  sample(find_clip(rig, "idle"), 0, pose);
  EXPECT_NEAR(angle_between(pose[hand].turn, rig.rest[hand].turn), 40 * degree, 1e-3);
  sample(find_clip(rig, "run"), 0, pose);
  EXPECT_NEAR(angle_between(pose[hand].turn, rig.rest[hand].turn), 0, 1e-3);
}

TEST_F(Bones, WhatIsNotSimulatedComesThroughUnchanged) {
  const Model result = bake("w.glb --clip run --chain ponytail_1:ponytail_4 --loop");
  ASSERT_EQ(result.clips.size(), 3);
  for (size_t i = 0; i < 3; ++i) {
    const Clip& clip = source.clips[i];
    EXPECT_EQ(result.clips[i].name, clip.name);
    EXPECT_EQ(result.clips[i].tracks.size(), clip.tracks.size() + (clip.name == "run" ? 4 : 0));
    for (size_t k = 0; k < clip.tracks.size(); ++k)
      EXPECT_EQ(result.clips[i].tracks[k].values, clip.tracks[k].values);
  }
  EXPECT_EQ(result.clips[1].tracks.back().property, Property::turn);
  EXPECT_EQ(result.meshes.at(0).triangles.size(), source.meshes[0].triangles.size());
}

TEST_F(Bones, ReducedKeysStayWithinTheirError) {
  const Model full = bake("w.glb --chain earring_1.L --fps 120");
  const Model fewer = bake("w.glb --chain earring_1.L --fps 120 --reduce 0.5");
  EXPECT_LT(key_count(fewer) - key_count(source), (key_count(full) - key_count(source)) / 3);
  for (int frame = 0; frame < 192; frame += 5) {
    EXPECT_LT(angle_between(pose_of(full, "attack", "earring_1.L", frame / 120.0).turn,
                            pose_of(fewer, "attack", "earring_1.L", frame / 120.0).turn),
              0.501 * degree);
  }
}

TEST_F(Bones, ClipsComeFromAnotherFileInAnotherUnit) {
  bake("w.glb --chain flail_1", "clips.fbx");
  Model bare = source;
  bare.clips.clear();
  rescale(bare, 100);
  bare.nodes[0].local = compose(Vec3(0), {}, Vec3(0.01));
  scratch.write("bare.glb", io::encode_glb(bare));
  const Model result = bake("bare.glb --clips-from clips.fbx");
  EXPECT_THAT(pose_of(result, "run", "hand.L", 0.2).move,
              IsNear(pose_of(source, "run", "hand.L", 0.2).move, 1e-4));
}

TEST_F(Bones, ABvhFileSwings) {
  scratch.write("sway.bvh",
                "HIERARCHY\nROOT hips\n{\nOFFSET 0 0 0\nCHANNELS 6 Xposition Yposition Zposition "
                "Zrotation Xrotation Yrotation\n"
                "JOINT tail\n{\nOFFSET 0 0 0\nCHANNELS 3 Zrotation Xrotation Yrotation\nEnd "
                "Site\n{\nOFFSET 0 -1 0\n}\n}\n}\n"
                "MOTION\nFrames: 3\nFrame Time: 0.25\n0 0 0 0 0 0 0 0 0\n0 0 0 0 0 0 0 0 0\n1 0 0 "
                "0 0 0 0 0 0\n");
  const Model result = bake("sway.bvh --chain tail");
  EXPECT_LT(turn_vector(pose_of(result, result.clips.at(0).name, "tail", 0.33).turn).z,
            -5 * degree);  // it trails
  EXPECT_EQ(scratch.run("preview out.glb -o a.png --width 256").code, 0);
}

TEST_F(Bones, InitProposesChainsThatRun) {
  const std::string text = scratch.run("init bones w.glb").out;
  EXPECT_THAT(text, HasSubstr("chain = \"ponytail_1:ponytail_end\""));
  EXPECT_THAT(text, testing::Not(HasSubstr("forearm")));
  scratch.write("job.toml", text);
  EXPECT_EQ(scratch.run("bones --job job.toml --clip run").code, 0);
}

TEST_F(Bones, SaysWhatIsWrong) {
  const auto error = [&](const std::string& flags) {
    return scratch.run("bones w.glb -o out.glb " + flags).err;
  };
  EXPECT_THAT(error("--chain ponytial_1:ponytail_4"), HasSubstr("Did you mean \"ponytail_1\""));
  EXPECT_THAT(error("--chain flail_1 --clip Run"), HasSubstr("Did you mean \"run\""));
  EXPECT_THAT(error("--chain flail_3:flail_1"), HasSubstr("is not below"));
  EXPECT_THAT(error(""), HasSubstr("Add --chain"));
  EXPECT_THAT(error("--set 'node=[{bones=\"head\", con=3}]'"), HasSubstr("Did you mean cone"));
  EXPECT_THAT(error("--set 'node=[{bones=\"head\", alpha=\"x\"}]'"),
              HasSubstr("no parameter or bone"));
  EXPECT_THAT(error("--set 'node=[{chain=\"flail_1\"}]' --set solver.max_substeps=1"),
              HasSubstr("wanted more substeps"));
}

TEST_F(Bones, VerifyCatchesAChangedFileAndASeam) {
  Model result = bake("w.glb --clip run --chain flail_1 --loop");
  Track& track = result.clips[1].tracks.back();
  track.values.resize(track.values.size() - 4);
  track.values.insert(track.values.end(), {0.6F, 0, 0, 0.8F});
  scratch.write("out.glb", io::encode_glb(result));
  const Outcome outcome = scratch.run("verify out.glb");
  EXPECT_EQ(outcome.code, 1);
  EXPECT_THAT(outcome.out, HasSubstr("hashes    fault"));
  EXPECT_THAT(outcome.out, HasSubstr("seams     fault"));
}

TEST_F(Bones, AJobGoesOnToTextures) {
  bake("w.glb --clip run --chain flail_1 --loop --pack tex --engine three");
  const auto manifest = nlohmann::json::parse(io::read_file(scratch / "tex/out_vat.vat.json"));
  EXPECT_EQ(manifest["clips"],
            nlohmann::json::parse(R"([{"name": "run", "first": 0, "frames": 21, "loop": true}])"));
  EXPECT_EQ(scratch.run("verify tex").code, 0);
}

TEST_F(Bones, Vrm1SpringsOfTheCorpusBecomeNodes) {
  if (!corpus()) GTEST_SKIP() << "There is no corpus of real models here.";
  for (const char* name :
       {"vrm_inside-collider.gltf", "vrm_plane-collider.gltf", "vrm_sphere-collider.gltf"}) {
    const auto report =
        nlohmann::json::parse(scratch
                                  .run("bones --json -o out.glb --set 'wind=[{speed=9}]' " +
                                       (*corpus() / "characters" / name).string())
                                  .out);
    EXPECT_EQ(report.at("clips").at(0)["nodes"].size(), 4) << name;
  }
}

}  // namespace
}  // namespace vatbake::test
