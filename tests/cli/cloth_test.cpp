#include "tests/support/cloth.h"

#include <gmock/gmock.h>

#include "io/gltf/writer.h"
#include "samples/samples.h"
#include "sim/scene/deform.h"
#include "tests/support/baked.h"

namespace vatbake::test {
namespace {

struct ClothCommand : Baking {
  void write_flag() {
    scratch.write("flag.glb", io::encode_glb(model_of({{"flag", upright_sheet(19, 13)}}, {{{}}})));
  }

  Model model_in(const io::Path& name) {
    Notes notes;
    return read_model(scratch / name, notes).model;
  }
};

size_t node_called(const Model& model, const std::string& name) {
  return static_cast<size_t>(std::ranges::find(model.nodes, name, &Node::name) -
                             model.nodes.begin());
}

Mesh posed_mesh(const Model& model, const std::string& node, const std::string& clip, double time) {
  const Clip& found = *std::ranges::find(model.clips, clip, &Clip::name);
  return deformed(model, node_called(model, node), world_transforms(model, found, time), {});
}

TEST_F(ClothCommand, BakesALoopingFlagThatEveryCommandKnows) {
  write_flag();
  const std::string job = scratch.run("init cloth flag.glb").out;
  scratch.write("flag.toml", "pin = \"left\"\nloop = true\nframes = 30\n" + job);
  const nlohmann::json report = run("cloth --job flag.toml --wind 7 -o windy");
  EXPECT_EQ(report["mode"], "vertex");
  EXPECT_EQ(report["frames"], 30);
  EXPECT_LE(report["cloth"][0]["seam"], 1);
  EXPECT_THAT(scratch.run("verify windy").out, has_pattern("cloth +ok"));
  run("preview windy -o sheet.png --width 256");
  run("run flag.toml");
  EXPECT_NE(scratch.run("verify windy --against out").code, 0);  // that one had no wind
}

TEST_F(ClothCommand, AFlagWithNoSkeletonGetsOneInEitherFormat) {
  write_flag();
  for (const std::string name : {"rigged.glb", "rigged.fbx"}) {
    const nlohmann::json report =
        run("cloth flag.glb --pin left --wind 5 --loop --frames 20 --bones 8 -o " + name);
    EXPECT_EQ(report["bones"], 8);
    run("verify " + name);
    const Model model = model_in(name);
    const Box3 box = bounds_of(posed_mesh(model, "flag", "cloth", 0.3).positions);
    EXPECT_NEAR(box.min.x, 0, 0.02);
    EXPECT_GT(box.size().z, 0.03);
  }
}

TEST_F(ClothCommand, ACapeComesBackOnTheSkeletonAndJoinsACrowd) {
  const Model source = samples::cape();
  scratch.write("cape.glb", io::encode_glb(source));
  const nlohmann::json report = run("cloth cape.glb --clip run -o rigged.glb");
  const Model model = model_in("rigged.glb");
  ASSERT_EQ(model.skins.size(), 1);
  EXPECT_EQ(model.skins[0].joints.size(), source.skins[0].joints.size() + 16);
  EXPECT_EQ(model.nodes[model.skins[0].joints.back()].name, "cape_bone_16");
  // A clip that was not simulated plays as it did.
  const Box3 before = bounds_of(posed_mesh(source, "cape", "leap", 0.8).positions);
  const Box3 after = bounds_of(posed_mesh(model, "cape", "leap", 0.8).positions);
  EXPECT_LT((before.min - after.min).length() + (before.max - after.max).length(), 1e-4);
  run("verify rigged.glb");
  run("preview rigged.glb -o sheet.png --width 256");
  EXPECT_EQ(run("pack rigged.glb -o crowd")["mode"], "bone");
}

TEST_F(ClothCommand, PicksClothByMaterialAndNamesWhatItCannotFind) {
  Mesh mesh = upright_sheet(9, 7);
  append(mesh, samples::box({-0.05, 0, -0.02}, {-0.005, 2.1, 0.02}, 1));
  scratch.write("one.glb", io::encode_glb(model_of({{"prop", mesh}}, {{{"linen"}, {"oak"}}})));
  EXPECT_EQ(run("cloth one.glb --mesh linen --frames 2 -o out")["triangles"],
            mesh.triangles.size());
  const Outcome wrong = scratch.run("cloth one.glb --mesh linnen -o out");
  EXPECT_EQ(wrong.code, 2);
  EXPECT_THAT(wrong.err,
              testing::AllOf(testing::HasSubstr("one.glb"), testing::HasSubstr("linen")));
}

TEST_F(ClothCommand, AFailedSolveWarnsAndFailsVerify) {
  write_flag();
  const nlohmann::json report =
      run("cloth flag.glb --pin left --wind 60 --frames 5 --set solver.max_substeps=1 -o out");
  EXPECT_THAT(codes_in(report), testing::Contains("failed_cloth"));
  EXPECT_EQ(scratch.run("verify out").code, 1);
}

}  // namespace
}  // namespace vatbake::test
