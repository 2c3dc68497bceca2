// Byte textures, LODs, compression and culling, as the program writes them.
#include <fmt/core.h>

#include <regex>

#include "bake/verify/load.h"
#include "io/gltf/writer.h"
#include "tests/support/baked.h"
#include "tests/support/solids.h"

namespace vatbake::test {
namespace {

using testing::HasSubstr;

struct Size : Baking {
  const std::string tower = source_file("samples/watchtower/watchtower.glb").generic_string();
  const std::string warrior = source_file("samples/warrior/warrior.glb").generic_string();

  /// Into "out", which must verify.
  bake::Bake baked(const std::string& arguments) {
    run(arguments + " -o out --name a");
    run("verify out");
    return bake::load_sound_bake(scratch / "out").bake.value();
  }
  bake::Bake collapsed(const std::string& flags) {
    return baked(fmt::format("collapse '{}' --pieces 30 --frames 40 {}", tower, flags));
  }
};

std::map<uint32_t, Mesh> pieces_in(const Mesh& mesh, const bake::Manifest& manifest) {
  const std::vector<uint32_t> pieces = pieces_of_triangles(mesh, manifest);
  std::map<uint32_t, std::vector<Triangle>> triangles;
  for (size_t i = 0; i < pieces.size(); ++i) triangles[pieces[i]].push_back(mesh.triangles[i]);
  std::map<uint32_t, Mesh> meshes;
  for (const auto& [piece, own] : triangles) meshes[piece] = with_triangles(mesh, own);
  return meshes;
}

size_t open_edges_in(const Mesh& mesh, const bake::Manifest& manifest) {
  size_t count = 0;
  for (const auto& [piece, own] : pieces_in(mesh, manifest)) count += open_edge_count(own);
  return count;
}

/// Where the pieces of a solid meet, each inside face has another's against it, and they cancel.
double volume_between_pieces(const Mesh& mesh, const Palette& palette) {
  const auto inside = static_cast<uint32_t>(
      std::ranges::find(palette.materials, "inside", &Material::name) - palette.materials.begin());
  std::vector<Triangle> outside = mesh.triangles;
  std::erase_if(outside, [&](const Triangle& triangle) { return triangle.material == inside; });
  return std::abs(volume_of(with_triangles(mesh, outside)) - volume_of(mesh));
}

TEST_F(Size, EachLodHasHalfTheTrianglesAndItsPiecesAreClosedAndStillMeet) {
  scratch.write("block.glb", glb_of({{"block", torus(2, 0.8, 32)}}));
  const bake::Bake bake = baked("collapse block.glb --pieces 25 --rough 1 --frames 10 --lods 4");
  ASSERT_EQ(bake.lods.size(), 3);
  const double volume = volume_of(bake.mesh);
  size_t before = bake.mesh.triangles.size();
  for (const bake::Lod& lod : bake.lods) {
    EXPECT_NEAR(lod.mesh.triangles.size(), 0.5 * before, 0.05 * before);
    before = lod.mesh.triangles.size();
    EXPECT_EQ(open_edges_in(lod.mesh, bake.manifest), 0);
    EXPECT_NEAR(volume_of(lod.mesh), volume, 0.15 * volume);
    // With no gap and no overlap, the outside alone holds what all the pieces do.
    EXPECT_LT(volume_between_pieces(lod.mesh, bake.palette), 1e-3 * volume);
  }
}

TEST_F(Size, ChipsGoBeforeAnyPieceDoes) {
  const bake::Bake bake = collapsed("--chips 150 --lods 3");
  const auto count_from = [&](const Mesh& mesh, uint32_t first) {
    const std::map<uint32_t, Mesh> pieces = pieces_in(mesh, bake.manifest);
    return std::distance(pieces.lower_bound(first), pieces.end());
  };
  EXPECT_EQ(count_from(bake.mesh, 30), 150);
  EXPECT_EQ(count_from(bake.lods.at(1).mesh, 30), 0);
  EXPECT_EQ(count_from(bake.lods.at(0).mesh, 0) - count_from(bake.lods[0].mesh, 30), 30);
}

TEST_F(Size, LodsOfABendingMeshFollowItInEveryPose) {
  for (const char* mode : {"vertex", "bone"}) {
    bake::Bake bake =
        baked(fmt::format("pack '{}' --clip attack --lods 2 --mode {}", warrior, mode));
    const Mesh whole = posed_mesh(bake, 13);
    const double size = longest_side(bounds_of(whole.positions));
    EXPECT_LE(bake.lods.at(0).mesh.triangles.size(), bake.mesh.triangles.size() / 2);
    bake.mesh = bake.lods[0].mesh;
    const Mesh simple = posed_mesh(bake, 13);
    EXPECT_NEAR(volume_of(simple), volume_of(whole), 0.2 * volume_of(whole)) << mode;
    for (const Vec3& point : simple.positions) {
      ASSERT_TRUE(std::ranges::any_of(whole.positions, [&](const Vec3& other) {
        return (other - point).length() < 1e-5 * size;
      })) << mode;
    }
  }
}

TEST_F(Size, CompressionKeepsEachTriangleWithItsPieceAndEachPieceClosed) {
  const bake::Bake plain = collapsed("--rough 1");
  const size_t plain_bytes = std::filesystem::file_size(scratch / "out/a.glb");
  run(fmt::format("collapse '{}' --pieces 30 --frames 40 --rough 1 -o plain", tower));
  const bake::Bake small = collapsed("--rough 1 --compress");
  EXPECT_LT(std::filesystem::file_size(scratch / "out/a.glb"), plain_bytes / 2);
  EXPECT_EQ(open_edges_in(small.mesh, small.manifest), 0);
  const std::map<uint32_t, Mesh> wanted = pieces_in(plain.mesh, plain.manifest);
  for (const auto& [piece, mesh] : pieces_in(small.mesh, small.manifest)) {
    EXPECT_EQ(mesh.triangles.size(), wanted.at(piece).triangles.size());
    EXPECT_EQ(mesh.uv_sets[1][0], bake::lookup_uv(piece));
    EXPECT_THAT(bounds_of(mesh.positions).min,
                IsNear(bounds_of(wanted.at(piece).positions).min, small.manifest.error.value()));
  }
  EXPECT_EQ(scratch.run("verify out --against plain --tolerance 0.002").code, 0);
}

TEST_F(Size, KitsThatCannotReadACompressedMeshKeepAPlainOne) {
  collapsed("--compress --lods 2 --engine godot");
  for (const char* file : {"a.glb", "a_lod1.glb"}) {
    EXPECT_THAT(io::read_file(scratch / "out" / file), HasSubstr("EXT_meshopt_compression"));
    EXPECT_THAT(io::read_file(scratch / "out/godot4/vatbake/a" / file),
                testing::Not(HasSubstr("EXT_meshopt_compression")));
  }
}

TEST_F(Size, OnlyFacesBetweenPiecesThatNeverPartAreCulled) {
  scratch.write("row.glb", glb_of(blocks(1, 3, 1)));
  const std::string command =
      "collapse row.glb --split nodes --pin block_0 --pin block_1 --frames 40 --kick 3 ";
  EXPECT_EQ(baked(command).mesh.triangles.size(), 36);
  const bake::Bake bake = baked(command + "--cull-hidden");
  std::vector<size_t> counts;
  for (const auto& [piece, mesh] : pieces_in(bake.mesh, bake.manifest))
    counts.push_back(mesh.triangles.size());
  EXPECT_THAT(counts, testing::ElementsAre(10, 10, 12));
}

TEST_F(Size, RubbleStillMatchesTheLastFrameWithEverySaving) {
  std::vector<Part> parts = blocks(1, 1, 1, 4);
  append(parts[0].mesh, samples::box({-1, 1, -1}, {1, 3, 2.5}));  // mostly buried
  scratch.write("post.glb", glb_of(parts));
  const bake::Bake bake = baked(
      "collapse post.glb --pieces 8 --rubble --cull-hidden --lods 2 --compress --precision byte");
  EXPECT_FALSE(bake.rubble.mesh.triangles.empty());
}

TEST_F(Size, ExcludeAppliesToFurtherMeshesToo) {
  Notes notes;
  Model model = read_model(warrior, notes).model;
  const auto skinned =
      std::ranges::find_if(model.nodes, [](const Node& node) { return node.skin.has_value(); });
  model.nodes.push_back(Node(*skinned));
  model.nodes.back().name = "outline";
  scratch.write("other.glb", io::encode_glb(model));
  const std::string command =
      fmt::format("pack '{}' --clip idle --mode bone --mesh other.glb ", warrior);
  const size_t with = baked(command).more_meshes.at(0).meshes[0].triangles.size();
  const bake::Bake bake = baked(command + "--exclude outline");
  EXPECT_EQ(bake.more_meshes.at(0).meshes[0].triangles.size(), bake.mesh.triangles.size());
  EXPECT_GT(with, bake.mesh.triangles.size());
}

TEST_F(Size, ABakeOverItsBudgetSaysWhatEachWayWouldGive) {
  const std::string command = fmt::format("collapse '{}' --pieces 30 --frames 40 -o out ", tower);
  const size_t plain = run(command)["file_bytes"];
  const std::string budget = fmt::format("--set budget.file_bytes={} ", plain * 2 / 3);
  const Outcome over = scratch.run(command + budget);
  EXPECT_EQ(over.code, 1);
  EXPECT_EQ(scratch.run("verify out").code, 1);
  std::smatch said;
  ASSERT_TRUE(
      std::regex_search(over.err, said, std::regex("--compress gives (\\d+), which is \\d+ under")))
      << over.err;
  // The manifest's record of the settings is a few bytes off.
  EXPECT_NEAR(run(command + budget + "--compress")["file_bytes"], std::stod(said[1]), 20);
  EXPECT_THAT(over.err, has_pattern("--precision byte gives [0-9]+, which is [0-9]+ over"));
}

TEST_F(Size, TheFixturesOfByteAndMeshoptStillPlayAsFormat1Does) {
  for (const char* need : {"byte", "meshopt"}) {
    const io::Path folder = source_file("tests/fixtures") / need;
    EXPECT_EQ(nlohmann::json::parse(io::read_file(folder / "steps_vat.vat.json"))["requires"][0],
              need);
    run(fmt::format("verify '{}' --against '{}' --tolerance 0.01", folder.generic_string(),
                    source_file("tests/fixtures/format1").generic_string()));
  }
}

TEST_F(Size, TheCorpusChurchFitsAPhone) {
  if (!corpus()) GTEST_SKIP() << "There is no corpus of real models here.";
  const bake::Bake bake =
      baked(fmt::format("collapse '{}' --pieces 40 --frames 96 --precision byte --compress",
                        (*corpus() / "buildings/kaykit_church.fbx").generic_string()));
  size_t bytes = 0;
  for (const auto& file : std::filesystem::directory_iterator(scratch / "out"))
    bytes += file.file_size();
  EXPECT_LE(bytes, 147'000);
  EXPECT_LT(bake.manifest.error.value(), 0.005 * longest_side(bounds_of(bake.mesh.positions)));
}

}  // namespace
}  // namespace vatbake::test
