#include <nlohmann/json.hpp>

#include "io/image/picture.h"
#include "io/model/reader.h"
#include "tests/support/files.h"
#include "tests/support/solids.h"

namespace vatbake::test {
namespace {

using testing::Contains;
using testing::HasSubstr;

struct Fracture : testing::Test {
  Scratch scratch;
  io::Path model = scratch.write("hut.glb", glb_of(blocks(2, 1, 2)));

  Model cut(const std::string& flags) {
    const Outcome outcome = scratch.run("fracture hut.glb -o cut.glb " + flags);
    EXPECT_EQ(outcome.code, 0) << outcome.err;
    Notes notes;
    return read_model(scratch / "cut.glb", notes).model;
  }
};

TEST_F(Fracture, WritesOneClosedNodeAPiece) {
  const Model result = cut("--pieces 17");
  const std::vector<Part> pieces = parts_of(result);
  EXPECT_EQ(pieces.size(), 17);
  for (const Part& piece : pieces) EXPECT_EQ(open_edge_count(piece.mesh), 0);
  EXPECT_EQ(result.palette.materials.at(1).name, "inside");
}

TEST_F(Fracture, ReplacesItsOwnResultHoweverLarge) {
  cut("--pieces 3000");
  EXPECT_EQ(cut("--pieces 2").meshes.size(), 2);
}

TEST_F(Fracture, AKeptNodeStaysWhole) {
  const std::vector<Part> pieces = parts_of(cut("--pieces 20 --keep block_2"));
  EXPECT_EQ(pieces.size(), 20);
  const auto kept = std::ranges::find(pieces, "block_2", &Part::name);
  ASSERT_NE(kept, pieces.end());
  EXPECT_NEAR(volume_of(kept->mesh), 1, 1e-6);
}

TEST_F(Fracture, ACutModelIsCutFurtherAlongItsOldCracks) {
  const std::vector<Part> first = parts_of(cut("--pieces 9"));
  std::filesystem::rename(scratch / "cut.glb", model);
  const Model again = cut("--pieces 50 --split nodes");
  const std::vector<Part> second = parts_of(again);
  EXPECT_EQ(second.size(), 50);
  EXPECT_EQ(std::ranges::count(again.palette.materials, "inside", &Material::name), 1);
  for (const Part& old : first) {
    double volume = 0;
    for (const Part& piece : second)
      volume += piece.name.starts_with(old.name) ? volume_of(piece.mesh) : 0;
    EXPECT_NEAR(volume, volume_of(old.mesh), 1e-5) << old.name;
  }
}

TEST_F(Fracture, TheInsideTakesANameAColourAndAnImage) {
  const io::Bytes png = io::encode_png({1, 1, {{{9, 9, 9, 255}}}});
  scratch.write("rock.png", png);
  const Palette palette =
      cut("--set inside.material=rock --set 'inside.color=[0,0.5,1]' --set inside.image=rock.png")
          .palette;
  EXPECT_EQ(palette.materials.at(1).name, "rock");
  EXPECT_EQ(palette.materials[1].base_color, Vec4f(0, 0.5, 1, 1));
  EXPECT_EQ(palette.images.at(palette.materials[1].maps.at(0).image).bytes, png);
}

TEST_F(Fracture, AnInsideColourNeverRepaintsTheOutside) {
  const Material outside = plain_palette().materials[0];
  const Palette palette =
      cut("--set 'inside.color=[0,0.5,1]' --set inside.material=" + outside.name).palette;
  EXPECT_EQ(palette.materials.at(0).base_color, outside.base_color);
  EXPECT_EQ(palette.materials.at(1).base_color, Vec4f(0, 0.5, 1, 1));
}

TEST_F(Fracture, ListsTheFacesThatPiecesShare) {
  scratch.write("hut.glb", glb_of({{"slab", samples::box(Vec3(0), {2, 4, 3})}}));
  const auto report = nlohmann::json::parse(
      scratch.run("fracture hut.glb -o cut.glb --json --pieces 2 --set 'cut=[{position=[0,1,0]}]'")
          .out);
  ASSERT_EQ(report["bonds"].size(), 1);
  const auto& bond = report["bonds"][0];
  EXPECT_NEAR(bond["area"], 6, 1e-6);
  EXPECT_THAT(bond["center"].get<std::vector<double>>(),
              testing::Pointwise(testing::DoubleNear(1e-6), {1.0, 1.0, 1.5}));
  EXPECT_NEAR(std::abs(bond["normal"][1].get<double>()), 1, 1e-9);
}

TEST_F(Fracture, SaysWhatIsWrong) {
  const auto error = [&](const std::string& flags) {
    return scratch.run("fracture hut.glb " + flags).err;
  };
  EXPECT_THAT(error("-o hut.glb"), HasSubstr("is an input"));
  EXPECT_THAT(error("-o cut.fbx"), HasSubstr("must end in .glb"));
  EXPECT_THAT(error("-o cut.glb --set scatter.paint=red"), HasSubstr("has 0 colour sets"));
  EXPECT_THAT(error("-o cut.glb --set inside.image=hut.glb"), HasSubstr("is not an image"));
  EXPECT_THAT(error("-o cut.glb --keep 'block_*'"), HasSubstr("Made 4 pieces and not 40"));
}

TEST_F(Fracture, TheWatchtowerCollapsesAsItsJobSays) {
  const std::string job = source_file("samples/watchtower/watchtower.toml").string();
  const auto report =
      nlohmann::json::parse(scratch.run("collapse --json -o out --job '" + job + "'").out);
  EXPECT_EQ(report["pieces"], 220);
  std::vector<std::string> codes;
  for (const auto& note : report["notes"]) {
    codes.push_back(note["code"]);
    EXPECT_EQ(note["level"], "info") << note;
  }
  EXPECT_THAT(codes, Contains("capped_flat_holes"));
  EXPECT_THAT(codes, Contains("thickened_sheets"));
  EXPECT_THAT(codes, testing::Not(Contains("exposed_caps")));
  EXPECT_EQ(scratch.run("verify out").code, 0);
}

}  // namespace
}  // namespace vatbake::test
