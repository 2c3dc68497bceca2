#include <nlohmann/json.hpp>

#include "bake/embedded/embedded.h"
#include "bake/export/sidefx/texels.h"
#include "bake/verify/load.h"
#include "bake/verify/verify.h"
#include "io/model/reader.h"
#include "sim/geometry/sampling.h"
#include "tests/support/files.h"
#include "tests/support/scenes.h"

namespace vatbake::test {
namespace {

using bake::sidefx::Target;
using testing::HasSubstr;

struct Kits : testing::Test {
  Scratch scratch;
  io::Path model = scratch.write("hut.glb", glb_of(blocks(2, 3, 2)));

  Outcome bake(const std::string& flags) {
    return scratch.run("collapse hut.glb --frames 40 " + flags);
  }
  [[nodiscard]] nlohmann::json json(const io::Path& path) const {
    return nlohmann::json::parse(io::read_file(scratch / path));
  }
};

// The rule is that of AreVerticesEqual in Unreal's StaticMeshBuilder.cpp.
TEST_F(Kits, UnrealWeldsNoTwoPiecesOfItsMesh) {
  ASSERT_EQ(bake("-o out --engine unreal").code, 0);
  const auto welds_in = [&](const char* file) {
    Notes notes;
    const Mesh mesh = parts_of(read_model(scratch / file, notes).model).at(0).mesh;
    size_t welds = 0;
    for (size_t a = 0; a < mesh.positions.size(); ++a) {
      for (size_t b = 0; b < a; ++b) {
        const auto is_close = [&](const std::vector<Vec2f>& set) {
          return set[a].equalWithAbsError(set[b], 1.0F / 1024);
        };
        const bool is_welded = mesh.positions[a] == mesh.positions[b] &&
                               mesh.normals[a] == mesh.normals[b] &&
                               std::ranges::all_of(mesh.uv_sets, is_close);
        welds += is_welded && mesh.uv_sets[1][a] != mesh.uv_sets[1][b] ? 1 : 0;
      }
    }
    return welds;
  };
  ASSERT_GT(welds_in("out/hut_vat.fbx"), 0) << "The plain mesh must show the fault.";
  EXPECT_EQ(welds_in("out/unreal/vatbake/hut_vat/hut_vat.fbx"), 0);
}

TEST_F(Kits, VerifyWarnsOfAKitsMeshThatUnrealWouldTear) {
  ASSERT_EQ(bake("-o out --engine unreal").code, 0);
  EXPECT_THAT(scratch.run("verify out").out, HasSubstr("welding   ok"));
  scratch.write("out/unreal/vatbake/hut_vat/hut_vat.fbx",
                io::read_file(scratch / "out/hut_vat.fbx"));
  EXPECT_THAT(scratch.run("verify out").out, HasSubstr("Unreal would tear"));
}

TEST_F(Kits, EveryBlankIsFilledAndEverySharedFileIsMarked) {
  ASSERT_EQ(bake("-o out --engine unreal,unity --engine 'godot, three'").code, 0);
  const nlohmann::json kits = json("out/hut_vat.vat.json")["kits"];
  EXPECT_GT(kits.size(), 40);
  for (const auto& [path, hash] : kits.items()) {
    const io::Bytes bytes = io::read_file(scratch / "out" / path);
    if (path.find("hut_vat") == std::string::npos) {
      EXPECT_THAT(bytes, HasSubstr("Written by vatbake")) << path;
    }
    if (!path.ends_with(".exr") && !path.ends_with(".fbx") && !path.ends_with(".glb")) {
      EXPECT_THAT(bytes, testing::Not(has_pattern("[{][{][a-z_]+[}][}]"))) << path;
    }
  }
}

TEST_F(Kits, BoundsAreInEachEnginesSpace) {
  bake("-o out --engine unreal,unity --sweep +x");
  const nlohmann::json own = json("out/hut_vat.vat.json")["bounds"];
  EXPECT_EQ(json("out/unity/vatbake/hut_vat/hut_vat.vatbake")["bounds"]["min"][0],
            -own["max"][0].get<double>());
  EXPECT_EQ(json("out/unreal/vatbake/hut_vat/hut_vat.vatbake")["bounds"]["min"][2],
            100 * own["min"][1].get<double>());
}

TEST_F(Kits, TwoBakesShareAFolderAndAStrangersFileIsKept) {
  EXPECT_EQ(bake("-o out --engine unity").code, 0);
  EXPECT_EQ(bake("-o out --engine unity --name 'b\"'").code, 2);
  EXPECT_EQ(bake("-o out --engine unity --name b").code, 0);
  EXPECT_EQ(bake("-o out --engine unity --seed 2").code, 0);
  EXPECT_EQ(scratch.run("verify out").code, 0);
  scratch.write("out/three/vatbake/vatbake.js", "mine");
  EXPECT_EQ(bake("-o out --engine three").code, 4);
  EXPECT_EQ(io::read_file(scratch / "out/three/vatbake/vatbake.js"), "mine");
}

TEST_F(Kits, RefusesWhatCannotPlay) {
  EXPECT_THAT(bake("-o out --engine unity --lookup-uv 2").err, HasSubstr("Drop --lookup-uv"));
  EXPECT_THAT(bake("-o out --engine unreel").err, HasSubstr("unreal"));
  EXPECT_THAT(bake("-o out --format sidefx --layout piece-rows").err,
              HasSubstr("one fixed layout"));
  EXPECT_THAT(bake("-o out --format sidefx --engine unity,unreal").err, HasSubstr("one engine"));
}

TEST_F(Kits, FbxIsReproducibleAndKeepsTangents) {
  std::vector<Part> parts = blocks(2, 2, 2);
  for (Part& part : parts) {
    for (const Vec3f& normal : part.mesh.normals)
      part.mesh.tangents.push_back(make_tangent(normal, slant, -1));
  }
  scratch.write("hut.glb", glb_of(parts));
  bake("-o a --fbx");
  bake("-o b --fbx --threads 1");
  EXPECT_EQ(snapshot(scratch / "a"), snapshot(scratch / "b"));
  Notes notes;
  const Mesh mesh = parts_of(read_model(scratch / "a/hut_vat.fbx", notes).model).at(0).mesh;
  ASSERT_EQ(mesh.tangents.size(), mesh.normals.size());
  for (size_t i = 0; i < mesh.normals.size(); ++i)
    EXPECT_LT((mesh.tangents[i] - make_tangent(mesh.normals[i], slant, -1)).length(), 1e-5);
}

TEST(Blanks, WhatIsFilledInStaysText) {
  EXPECT_EQ(bake::filled("{{{a}}} {{b}} {{c", {{"a", "{{b}}"}, {"b", "2"}}), "{{{b}}} 2 {{c");
}

/// The quaternion that SideFX's shader for that target builds from a texel.
Quat as_stock_shader(const bake::sidefx::Texels& texels, Target target) {
  const auto [r, g, b] =
      std::array<double, 3>{texels.rotation.x, texels.rotation.y, texels.rotation.z};
  const double m = std::sqrt(1 - r * r - g * g - b * b);
  const std::array<std::array<Imath::V4d, 4>, 3> table{
      {{{{r, g, b, m}, {m, g, b, r}, {r, m, b, g}, {r, g, m, b}}},
       {{{r, g, b, m}, {m, g, b, r}, {r, -m, b, -g}, {r, g, -m, -b}}},
       {{{r, g, b, m}, {-m, g, b, -r}, {r, g, -m, -b}, {r, -m, b, -g}}}}};
  const Imath::V4d q =
      table.at(static_cast<size_t>(target)).at(static_cast<size_t>(texels.position.w * 4));
  return {q.w, q.x, q.y, q.z};
}

TEST(SideFx, EachTargetsShaderTurnsAVertexAsWeDo) {
  const std::array<Mat3, 3> axes{Mat3(), Mat3(-1, 0, 0, 0, 1, 0, 0, 0, 1),
                                 Mat3(100, 0, 0, 0, 0, 100, 0, 100, 0)};
  Random random(1);
  for (int i = 0; i < 300; ++i) {
    const auto target = static_cast<Target>(i % 3);
    const Mat3& to_engine = axes.at(static_cast<size_t>(target));
    const bake::sidefx::Pose pose{random_direction(random),
                                  axis_angle(random_direction(random), random.uniform(0, 2 * pi))};
    const Vec3 arm = random_direction(random);
    const bake::sidefx::Texels texels = encode_pose(pose, pose.rotation, target);
    const Vec3 expected = (pose.pivot + rotate(pose.rotation, arm)) * to_engine;
    EXPECT_THAT(xyz(texels.position) + rotate(as_stock_shader(texels, target), arm * to_engine),
                IsNear(expected, 1e-5 * (arm * to_engine).length()));
  }
}

TEST(SideFx, BoundsCarryTheirFlags) {
  for (const size_t rows : {1, 3, 98, 100, 250}) {
    const Box3 box = bake::sidefx::flagged_bounds({{-3.3, -7.21, 0.4}, {5, 2.02, 9.99}}, {rows, 2});
    const bake::sidefx::Flags flags = bake::sidefx::flags_of({Vec3f(box.min), Vec3f(box.max)});
    EXPECT_EQ(flags.rows, rows);
    EXPECT_NEAR(flags.max_scale, 2, 1e-3);
    EXPECT_TRUE(flags.is_hdr);
    EXPECT_EQ(flags.used, Vec2(1));
  }
}

TEST_F(Kits, SideFxPlaysAsTheNativeFormatDoes) {
  scratch.write("hut.glb", glb_of(blocks(11, 10, 10, 0.3)));  // past one row
  const std::string quick = " --frames 12 --sweep all --floor none";
  bake("-o native" + quick);
  const bake::Bake native = bake::load_sound_bake(scratch / "native").bake.value();
  for (const std::string target : {"right-handed", "unity", "unreal"}) {
    ASSERT_EQ(
        bake(fmt::format("-o out --format sidefx --set sidefx.target={} {}", target, quick)).code,
        0);
    EXPECT_THAT(scratch.run("verify out").out, HasSubstr("alpha     ok"));
    const bake::Bake other = bake::load_sound_bake(scratch / "out").bake.value();
    const Box3 shape = bounds_of(other.mesh.positions);
    EXPECT_THAT(shape.size(), IsNear(Vec3(3.3, 3, 3), 1e-5));
    for (size_t piece = 0; piece < 1100; piece += 7) {
      EXPECT_THAT(place(Vec3(1), pivot_of(other, piece), play(other, piece, 11)),
                  IsNear(place(Vec3(1), pivot_of(native, piece), play(native, piece, 11)), 1e-4));
    }
  }
}

TEST_F(Kits, ASideFxSetWithAWrongChannelFails) {
  bake("-o out --format sidefx");
  io::Texture rotation = io::decode_exr(io::read_file(scratch / "out/tex/hut_vat_rot.exr")).texture;
  rotation.at(11, 30).x += 0.01F;
  scratch.write("out/tex/hut_vat_rot.exr", io::encode_exr(rotation, io::ExrType::full));
  const Outcome outcome = scratch.run("verify out");
  EXPECT_THAT(outcome.out, HasSubstr("hashes    fault"));
  EXPECT_THAT(outcome.out, HasSubstr("alpha     fault"));
}

TEST(SideFx, HoudinisOwnExportVerifies) {
  if (!corpus()) GTEST_SKIP() << "There is no corpus of real models here.";
  const bake::Verdict verdict = bake::verify(*corpus() / "houdini/vat3_rigidBody_data.json");
  EXPECT_EQ(verdict.first_fault(), nullptr);
  EXPECT_EQ(verdict.manifest.layout.frames, 150);
  EXPECT_EQ(std::ranges::count(verdict.checks, "alpha", &bake::Check::name), 1);
}

}  // namespace
}  // namespace vatbake::test
