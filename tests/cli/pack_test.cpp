#include "bake/verify/load.h"
#include "io/fbx/animation.h"
#include "io/fbx/geometry.h"
#include "io/gltf/writer.h"
#include "samples/samples.h"
#include "tests/support/files.h"
#include "tests/support/rigs.h"

namespace vatbake::test {
namespace {

using testing::HasSubstr;

struct Packing : testing::Test {
  Scratch scratch;

  bake::Bake pack(const std::string& flags) {
    const Outcome outcome = scratch.run("pack -o out --name a " + flags);
    EXPECT_EQ(outcome.code, 0) << outcome.err;
    EXPECT_EQ(scratch.run("verify out").code, 0);
    return bake::load_sound_bake(scratch / "out").bake.value();
  }

  /// A grid of 8 by 5 vertices, turned about Z. `split` turns the diagonals the other way.
  void write_sheet(const std::string& name, double angle, bool split = false) {
    const Quat turn = axis_angle({0, 0, 1}, angle);
    std::string text = "vn 0 0 1\n";
    for (int i = 0; i < 40; ++i) {
      const int row = i / 8;
      const Vec3 point = rotate(turn, Vec3(i % 8, row, 0));
      text += fmt::format("v {} {} {}\n", point.x, point.y, point.z);
    }
    for (int i = 1; i < 32; ++i) {
      if (i % 8 == 0) continue;
      text += fmt::format(fmt::runtime(split ? "f {0}//1 {1}//1 {3}//1\nf {1}//1 {2}//1 {3}//1\n"
                                             : "f {0}//1 {1}//1 {2}//1\nf {0}//1 {2}//1 {3}//1\n"),
                          i, i + 1, i + 9, i + 8);
    }
    scratch.write(name, text);
  }
};

Track track_of(Property property, Interpolation interpolation, std::vector<float> values) {
  return {0, property, interpolation, {0, 1}, std::move(values)};
}

TEST_F(Packing, FortyVerticesIn96FramesAre40By96AndTangentsTurn) {
  for (int frame = 0; frame < 96; ++frame)
    write_sheet(fmt::format("cloth_{}.obj", frame + 1), 0.01 * frame);
  const bake::Bake bake = pack("'cloth_###.obj'");
  EXPECT_EQ(bake.position.width, 40);
  EXPECT_EQ(bake.position.height, 96);
  const Quat turn = axis_angle({0, 0, 1}, 0.95);
  const Mesh last = posed_mesh(bake, 95);
  for (size_t i = 0; i < last.positions.size(); ++i)
    EXPECT_THAT(last.positions[i], IsNear(rotate(turn, bake.mesh.positions[i]), 1e-5));
  EXPECT_LT(angle_between(play(bake, 17, 95).rotation, turn), 1e-5);
}

TEST_F(Packing, HardEdgesStayHard) {
  Model model = model_of(blocks(1, 1, 1), plain_palette());
  model.clips = {{"slide", {track_of(Property::move, Interpolation::linear, {0, 0, 0, 1, 0, 0})}}};
  scratch.write("cube.glb", io::encode_glb(model));
  const bake::Bake bake = pack("cube.glb --mode vertex");
  EXPECT_EQ(bake.manifest.layout.pieces, 24);
  EXPECT_EQ(posed_mesh(bake, 15).normals, bake.mesh.normals);
}

TEST_F(Packing, EachInterpolationIsHonoured) {
  // A cubic from 0 to 1 that sets out at 2 a second is 0.5 + 2/8 halfway.
  for (const auto& [track, halfway] :
       {std::pair(track_of(Property::move, Interpolation::linear, {0, 0, 0, 1, 0, 0}), 0.5),
        {track_of(Property::move, Interpolation::step, {0, 0, 0, 1, 0, 0}), 0},
        {track_of(Property::move, Interpolation::cubic,
                  {0, 0, 0, 0, 0, 0, 2, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0}),
         0.75}}) {
    Model model = model_of(blocks(1, 1, 1), plain_palette());
    model.clips = {{"slide", {track}}};
    scratch.write("cube.glb", io::encode_glb(model));
    const bake::Bake bake = pack("cube.glb");
    EXPECT_NEAR(play(bake, 0, 15).offset.x, halfway, 1e-6);
    EXPECT_NEAR(play(bake, 0, 30).offset.x, 1, 1e-6);
  }
}

TEST_F(Packing, AnFbxObjectTurnsAboutItsPivot) {
  Model model = model_of({{"door", samples::box(Vec3(0), {100, 200, 5})}}, plain_palette());
  const auto half = static_cast<float>(std::sqrt(0.5));
  model.clips = {
      {"open", {track_of(Property::turn, Interpolation::linear, {0, 0, 0, 1, 0, half, 0, half})}}};
  io::fbx::Document document;
  const io::fbx::Object door = document.add("Model", "Model", "door", "Mesh");
  io::fbx::Record& properties = door.record.add("Properties70");
  io::fbx::set_vector(properties, "RotationPivot", "Vector3D", {100, 0, 0});
  io::fbx::set_vector(properties, "GeometricTranslation", "Vector3D", {0, 50, 0});
  document.connect(door.id, io::fbx::scene_root);
  document.connect(io::fbx::add_geometry(document, "door", model.meshes[0]), door.id);
  io::fbx::add_clips(document, model, {{door.id}, {{}}}, 30);
  scratch.write("door.fbx", std::move(document).encode(30));
  const Box3 open = bounds_of(posed_mesh(pack("door.fbx"), 30).positions);
  EXPECT_THAT(open.min, IsNear(Vec3(1, 0.5, 0), 1e-5));
  EXPECT_THAT(open.max, IsNear(Vec3(1.05, 2.5, 1), 1e-5));
}

TEST_F(Packing, ClipsShareATextureAndALoopDropsItsEnd) {
  scratch.write("w.glb", io::encode_glb(samples::warrior()));
  const std::vector<ClipRange> clips = pack("w.glb --clip attack --clip run").manifest.clips;
  ASSERT_EQ(clips.size(), 2);
  EXPECT_EQ(std::tuple(clips[0].name, clips[0].first), std::tuple("attack", 0));
  EXPECT_EQ(std::tuple(clips[1].first, clips[1].frames, clips[1].loops),
            std::tuple(clips[0].frames, 21, true));
  EXPECT_EQ(pack("w.glb --clip idle --fps 10 --start 5 --end 12").manifest.layout.frames, 8);
}

TEST_F(Packing, ALodSharesTheBoneTexture) {
  Model model = samples::warrior();
  scratch.write("w.glb", io::encode_glb(model));
  const size_t bones = pack("w.glb").manifest.layout.pieces;
  model.meshes[0].triangles.resize(300);
  scratch.write("lod.glb", io::encode_glb(model));
  const bake::Bake bake = pack("w.glb --mesh lod.glb --engine unity,godot");
  EXPECT_EQ(bake.manifest.layout.pieces, bones);
  EXPECT_EQ(bake.more_meshes.at(0).meshes[0].triangles.size(), 300);
  EXPECT_TRUE(std::filesystem::exists(scratch / "out/unity/vatbake/a/a_mesh_1.fbx"));
}

TEST_F(Packing, ASkinWhoseVerticesEachFollowOneBoneIsRigid) {
  samples::Figure figure = strand(3, {0, -1, 0});
  figure.clip("bend", 1, [](double share, auto& set) {
    set("link_2", {0, 0, 90 * share}, Vec3(0));
  });
  scratch.write("arm.glb", io::encode_glb(std::move(figure).finish("arm")));
  const bake::Bake bake = pack("arm.glb");
  EXPECT_EQ(bake.manifest.mode, bake::Mode::rigid);
  EXPECT_EQ(bake.manifest.piece_names, (std::vector<std::string>{"link_1", "link_2", "link_3"}));
  EXPECT_THAT(play(bake, 2, 30).offset, IsNear(Vec3(1.5, 1.5, 0), 0.01));
}

TEST_F(Packing, SaysWhatToChange) {
  const auto error = [&](const std::string& flags) {
    return scratch.run("pack -o out " + flags).err;
  };
  scratch.write("hut.glb", glb_of(blocks(1, 1, 1)));
  scratch.write("w.glb", io::encode_glb(samples::warrior()));
  EXPECT_THAT(error("hut.glb"), HasSubstr("has no animation"));
  EXPECT_THAT(error("w.glb --mode rigid"), HasSubstr("Use --mode bone"));
  EXPECT_THAT(error("w.glb --mode vertex --max-width 8"), HasSubstr("Lower --fps"));
  EXPECT_THAT(error("w.glb --clip rum"), HasSubstr("Did you mean \"run\""));
  write_sheet("a1.obj", 0);
  write_sheet("a2.obj", 0, true);
  EXPECT_THAT(error("a1.obj"), HasSubstr("a2.obj: its topology is not the first frame's"));
  write_sheet("a4.obj", 0);
  EXPECT_THAT(error("a1.obj"), HasSubstr("lacks number 3"));
}

}  // namespace
}  // namespace vatbake::test
