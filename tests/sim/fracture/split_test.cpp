#include "sim/fracture/split.h"

#include "tests/support/files.h"
#include "tests/support/scenes.h"

namespace vatbake::test {
namespace {

using testing::HasSubstr;

TEST(Islands, CubesThatShareFacesEdgesAndCornersStayApart) {
  const std::vector<Part> pieces = sim::split_islands({{{"wall", merged(blocks(3, 3, 3))}}});
  ASSERT_EQ(pieces.size(), 27);
  for (const Part& piece : pieces) EXPECT_NEAR(volume_of(piece.mesh), 1, 1e-12);
}

TEST(Islands, VoronoiCellsStayApartAfterRoundingToFloats) {
  for (uint64_t seed = 0; seed < 5; ++seed) {
    Mesh mesh = merged(
        moved(voronoi_block({2, 3, 2}, 40, seed), compose({3, 1, 2}, from_euler({1, 2, 3}))));
    for (Vec3& position : mesh.positions) position = Vec3f(position);
    EXPECT_EQ(sim::islands_of(mesh).size(), 40) << seed;
  }
}

TEST(Islands, AnOpenBoxIsKnownToBeOpen) {
  EXPECT_TRUE(sim::islands_of(samples::box(Vec3(0), Vec3(1))).at(0).is_closed);
  EXPECT_FALSE(
      sim::islands_of(samples::box(Vec3(0), Vec3(1), 0, samples::Ends::top)).at(0).is_closed);
}

TEST(SplitByUv, OneValueIsOnePieceAcrossNodes) {
  std::vector<Part> parts = blocks(3, 1, 1);
  for (size_t i = 0; i < 3; ++i)
    parts[i].mesh.uv_sets.emplace_back(24, Vec2f(i == 1 ? 0.25F : 0.75F, 0));
  const std::vector<Part> pieces = sim::split_by_uv(parts, 1);
  ASSERT_EQ(pieces.size(), 2);
  EXPECT_EQ(pieces[0].mesh.triangles.size(), 12);
  EXPECT_EQ(pieces[1].mesh.triangles.size(), 24);
}

TEST(SplitByUv, ATextureUvSetOrAMissingOneIsRefused) {
  EXPECT_THAT(error_of([] { return sim::split_by_uv(blocks(1, 1, 1), 0); }),
              HasSubstr("varies across a triangle"));
  EXPECT_THAT(error_of([] { return sim::split_by_uv(blocks(1, 1, 1), 1); }),
              HasSubstr("has no UV set 1"));
}

}  // namespace
}  // namespace vatbake::test
