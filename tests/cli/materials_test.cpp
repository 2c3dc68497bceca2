// What things are made of, how their insides look, and the chips that they shed.
#include <nlohmann/json.hpp>

#include "bake/format/bake.h"
#include "io/image/picture.h"
#include "io/model/reader.h"
#include "tests/support/baked.h"
#include "tests/support/solids.h"

namespace vatbake::test {
namespace {

using samples::box;

struct Materials : Baking {
  std::map<std::string, size_t> kinds_in(const std::string& arguments) {
    std::map<std::string, size_t> counts;
    const nlohmann::json report = run("fracture -o cut.glb " + arguments);
    for (const auto& node : report["nodes"]) ++counts[node["made_of"]];
    return counts;
  }
};

TEST_F(Materials, AutoGuessesFromNamesTransparencyAndShapeAndSaysSo) {
  const Material pane{.name = "m2", .base_color{1, 1, 1, 0.3}, .alpha_mode = "BLEND"};
  scratch.write("shed.glb", glb_of({{"a", box(Vec3(0), Vec3(1), 0)},
                                    {"b", box({1, 0, 0}, {2, 1, 0.02}, 1)},
                                    {"c", box({0, 1, 0}, {2, 1.1, 0.1}, 2)},
                                    {"IronBox", box({0, 0, 1}, {0.5, 0.5, 1.5}, 2)},
                                    {"d", box({-1, 0, 0}, {0, 1, 1}, 2)}},
                                   {{{"OldBricks_01"}, pane, {"m3"}}}));
  const nlohmann::json report = run("fracture shed.glb -o cut.glb --made-of auto");
  const std::map<char, std::string> expected{
      {'a', "brick"}, {'b', "glass"}, {'c', "wood"}, {'I', "metal"}, {'d', "stone"}};
  EXPECT_EQ(report["nodes"].size(), 40);
  for (const auto& node : report["nodes"])
    EXPECT_EQ(node["made_of"], expected.at(node["name"].get<std::string>()[0]));
  EXPECT_EQ(std::ranges::count(codes_in(report), "guessed_made_of"), 5);

  const auto kinds = kinds_in("shed.glb --made-of 'Old*=whole' --made-of wood");
  EXPECT_EQ(kinds, (std::map<std::string, size_t>{{"whole", 1}, {"wood", 39}}));
  EXPECT_THAT(scratch.run("fracture shed.glb -o cut.glb --made-of a=cheese").err,
              testing::HasSubstr("brick"));
}

TEST_F(Materials, ManyPartsAreTakenAsCutWithAWarningUnlessTheGeometryMayDecide) {
  std::vector<Part> house{{"walls", box(Vec3(0), {8, 3, 4})}};
  for (int i = 1; i < 8; ++i)
    house.push_back({fmt::format("window_{}", i), box({i - 0.3, 1, -0.1}, {i + 0.3, 2, 0.05})});
  scratch.write("house.glb", glb_of(house));
  const nlohmann::json plain = run("collapse house.glb -o out --frames 2");
  EXPECT_EQ(plain["pieces"], 8);
  EXPECT_THAT(codes_in(plain), testing::Contains("looks_uncut"));
  EXPECT_EQ(run("collapse house.glb -o out --frames 2 --made-of stone")["pieces"], 40);
  scratch.write("cut.glb", glb_of(voronoi_block(Vec3(2), 5, 1)));
  EXPECT_EQ(run("collapse cut.glb -o out --frames 2 --made-of stone")["pieces"], 5);
}

TEST_F(Materials, InsidesTakeTheColourOfTheirOwnOutsideOnOneAtlas) {
  const io::Bytes atlas = io::encode_png({2, 1, {{{255, 0, 0, 255}}, {{0, 0, 255, 255}}}});
  std::vector<Part> parts{{"roof", box({0, 2, 0}, {2, 4, 2})}, {"wall", box(Vec3(0), Vec3(2))}};
  std::ranges::fill(parts[0].mesh.uv_sets[0], Vec2f(0.25F, 0.5F));
  std::ranges::fill(parts[1].mesh.uv_sets[0], Vec2f(0.75F, 0.5F));
  scratch.write("hut.glb",
                glb_of(parts, {{{.name = "atlas", .maps{{std::string(slot::base_color)}}}},
                               {{"atlas", "image/png", atlas}}}));
  run("fracture hut.glb -o cut.glb");
  Notes notes;
  const Model model = read_model(scratch / "cut.glb", notes).model;
  const Mesh cut = merged(parts_of(model));
  for (const Triangle& triangle : cut.triangles) {
    const Vec4f color = cut.color_sets.at(0)[triangle.corners[0]];
    const double height = center_of(corners_of(cut, triangle)).y;
    if (triangle.material == 0) {
      EXPECT_EQ(color, Vec4f(1));
    } else if (std::abs(height - 2) > 0.01) {
      EXPECT_EQ(triangle.material, 1);
      const float own = height > 2 ? color.x : color.z;
      EXPECT_THAT(own, testing::AllOf(testing::Lt(0.9), testing::Gt(3 * color.y)));
      EXPECT_GT(color.y, 0);
    }
  }
}

TEST_F(Materials, ChipsAndRoughnessLeaveTheLargePiecesAlone) {
  scratch.write("block.glb", glb_of({{"block", box(Vec3(0), {2, 4, 2})}}));
  const std::string job = "collapse block.glb --floor ground --frames 150 ";
  const Motion plain = motion_of(job);
  const Motion detailed = motion_of(job + "--chips 60 --rough 1");
  ASSERT_EQ(detailed.pivots.size(), 100);
  EXPECT_EQ(scratch.run("verify out").code, 0);
  for (size_t frame = 0; frame < plain.frames; ++frame) {
    for (size_t i = 0; i < 40; ++i) ASSERT_EQ(plain.at(i, frame), detailed.at(i, frame));
  }
  for (size_t i = 40; i < 100; ++i) {
    EXPECT_TRUE(Box3(Vec3(0), {2, 4, 2}).intersects(detailed.pivots[i]));
    EXPECT_GT(center_at(detailed, i, 149).y, 0);
    EXPECT_NE(detailed.at(i, 149), Placement());
  }
}

TEST_F(Materials, FoliageFallsWithItsBranchAndDoesNotHoldItUp) {
  scratch.write("tree.glb", glb_of({{"branch", box({-1, 3, -0.1}, {1, 3.2, 0.1})},
                                    {"leaves", box({-1, 0, -1}, {1, 3, 1})}}));
  const Motion motion = motion_of(
      "collapse tree.glb --split nodes --made-of auto --floor ground --sweep all --kick 0");
  EXPECT_LT(center_at(motion, 0, 119).y, 0.5);
}

TEST_F(Materials, SomethingGivesWayAtOnceAndFallsCloseToTheBuilding) {
  std::vector<std::string> models{source_file("samples/watchtower/watchtower.glb").string()};
  for (const Vec3& size : {Vec3(4, 12, 4), Vec3(6, 3, 0.4), Vec3(0.5)})
    models.push_back(
        scratch.write(fmt::format("{}.glb", size.y), glb_of({{"block", box(Vec3(0), size)}}))
            .string());
  for (const io::Path& model : corpus_buildings()) models.push_back(model.string());
  for (const std::string& model : models) {
    const Motion motion = motion_of("collapse --pieces 40 --name a '" + model + "'");
    const double size = longest_side(bounds_of(motion.pivots));
    double early = 0;
    std::vector<double> thrown;
    for (size_t i = 0; i < motion.pivots.size(); ++i) {
      early = std::max<double>(early, motion.at(i, 5).offset.length());
      size_t frame = 0;
      while (frame + 1 < motion.frames &&
             center_at(motion, i, frame).y > bounds_of(motion.pivots).min.y)
        ++frame;
      thrown.push_back((Vec3(motion.at(i, frame).offset) * Vec3(1, 0, 1)).length());
    }
    EXPECT_GT(early, 0.01 * size) << model;
    EXPECT_LT(median(thrown), 0.6 * size) << model;
  }
}

}  // namespace
}  // namespace vatbake::test
