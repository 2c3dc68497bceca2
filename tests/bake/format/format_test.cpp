// The packer against the words of docs/reference/format.md.
#include "bake/format/pack.h"
#include "tests/support/files.h"
#include "tests/support/motions.h"

namespace vatbake::test {
namespace {

TEST(Lookup, SurvivesHalvesAndFlippedVForEveryIndex) {
  for (size_t i = 0; i < 1'048'576; ++i) {
    const Vec2f uv = bake::lookup_uv(i);
    const float u = io::round_to_half(uv.x);
    if (bake::piece_of({u, io::round_to_half(uv.y)}) != i ||
        bake::piece_of({u, io::round_to_half(1 - uv.y)}) != i)
      FAIL() << i;
  }
  EXPECT_EQ(bake::lookup_uv(1025), Vec2f(1.5F / 1024, 0.5F + 1.0F / 2048));
}

TEST(Pack, WrappedRowsPutEachTexelWhereTheFormatSays) {
  const std::vector<Part> pieces = blocks(7, 1, 1);
  const Motion motion = tumbling(pieces, 12);
  const bake::Bake plain = packed(pieces, motion);
  const bake::Bake wrapped = packed(pieces, motion, {{.max_width = 3}});
  const bake::Bake turned = packed(
      pieces, motion, {{.order = bake::Order::piece_rows, .max_width = 3, .power_of_two = true}});
  EXPECT_EQ(std::pair(plain.position.width, plain.position.height),
            std::pair(size_t{7}, size_t{12}));
  EXPECT_EQ(std::pair(wrapped.position.width, wrapped.position.height),
            std::pair(size_t{3}, size_t{36}));
  EXPECT_EQ(std::pair(turned.position.width, turned.position.height),
            std::pair(size_t{64}, size_t{4}));
  EXPECT_EQ(std::pair(turned.pieces.width, turned.pieces.height), std::pair(size_t{4}, size_t{4}));
  for (size_t i = 0; i < 7; ++i) {
    EXPECT_EQ(wrapped.rotation.at(i % 3, 11 * 3 + i / 3), plain.rotation.at(i, 11));
    EXPECT_EQ(turned.position.at(11 * 3 + i / 3, i % 3), plain.position.at(i, 11));
    EXPECT_EQ(turned.pieces.at(i / 3, i % 3), plain.pieces.at(i, 0));
    EXPECT_EQ(plain.pieces.at(i, 0).w, i);  // its last frame at rest
  }
  EXPECT_EQ(wrapped.position.at(2, 35), Vec4f(0, 0, 0, 1));
  EXPECT_EQ(turned.rotation.at(63, 3), Vec4f(0, 0, 0, 1));
}

TEST(Pack, RoundingThePivotMovesNoVertex) {
  for (const double distance : {7.123, 1000.123}) {
    const std::vector<Part> pieces = moved(blocks(2, 2, 1, 1.7), compose(Vec3(distance, 0, 0)));
    const Motion motion = tumbling(pieces, 20);
    const bake::Bake baked = packed(pieces, motion);
    EXPECT_THAT(baked.manifest.origin, IsNear(Vec3(distance > 100 ? distance : 0, 0, 0), 1e-9));
    const Mesh posed = bake::posed_mesh(baked, 19);
    for (size_t i = 0; i < posed.positions.size(); ++i) {
      const size_t piece = i / 24;
      const Vec3 expected =
          place(pieces[piece].mesh.positions[i % 24], motion.pivots[piece], motion.at(piece, 19));
      EXPECT_THAT(posed.positions[i] + baked.manifest.origin, IsNear(expected, 1e-5));
    }
  }
}

TEST(Pack, BoundsHoldEveryVertexBetweenFramesToo) {
  const std::vector<Part> pieces{{"beam", samples::box({-5, 0, 0}, {5, 0.1, 0.1})}};
  Motion motion{30, 2, {{0, 0, 0}}, {{}, {.rotation = axis_angle({0, 0, 1}, 170 * degree)}}};
  const bake::Bake baked = packed(pieces, motion);
  for (int tenth = 0; tenth <= 10; ++tenth) {
    for (const Vec3& point : bake::posed_mesh(baked, tenth / 10.0).positions)
      EXPECT_TRUE(baked.manifest.bounds.intersects(point));
  }
}

TEST(Pack, TheLookupPushesLaterUvSetsAndTheirMapsUp) {
  std::vector<Part> pieces = blocks(1, 1, 1);
  pieces[0].mesh.uv_sets.emplace_back(24, Vec2f(7));
  const Palette palette{{{.maps = {{.uv_set = 0}, {.uv_set = 1}}}}};
  const bake::Bake baked = bake::pack(pieces, palette, tumbling(pieces, 2), {}, {});
  EXPECT_EQ(baked.mesh.uv_sets[0], pieces[0].mesh.uv_sets[0]);
  EXPECT_EQ(baked.mesh.uv_sets[1][0], bake::lookup_uv(0));
  EXPECT_EQ(baked.mesh.uv_sets[2][0], Vec2f(7));
  EXPECT_EQ(baked.palette.materials[0].maps[0].uv_set, 0);
  EXPECT_EQ(baked.palette.materials[0].maps[1].uv_set, 2);

  pieces[0].mesh.uv_sets.clear();
  EXPECT_EQ(packed(pieces, tumbling(pieces, 2)).mesh.uv_sets.size(), 2);
}

TEST(Pack, ALateRestFrameRoundsDownInHalf) {
  const std::vector<Part> pieces = blocks(1, 1, 1);
  Motion motion{30, 2060, {Vec3(0)}, std::vector<Placement>(2060)};
  motion.at(0, 2052).offset.x = 1;  // the nearest half to 2051 is 2052
  EXPECT_EQ(bake::rest_frame_of(packed(pieces, motion, {{bake::Precision::half}}), 0), 2050);
}

TEST(Pack, TooManyRowsAreRefusedWithTheFigureAndTheLimit) {
  EXPECT_THAT(error_of([] { return bake::make_layout(5000, 10'000, {}); }),
              testing::HasSubstr("20000 texels a side is over the limit of 16384"));
}

}  // namespace
}  // namespace vatbake::test
