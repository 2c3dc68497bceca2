// Byte textures against the words of docs/reference/format.md.
#include "bake/format/digits.h"

#include "bake/format/costs.h"
#include "tests/support/motions.h"

namespace vatbake::test {
namespace {

bake::PackSettings in_bytes() {
  return {{.precision = bake::Precision::byte}};
}

TEST(Digits, APieceAtRestIsExactlyWhereItWas) {
  const std::vector<Part> pieces = voronoi_block({3.3, 7.1, 2.9}, 12, 1);
  const bake::Bake baked = packed(pieces, tumbling(pieces, 30), in_bytes());
  const bake::Bake exact = packed(pieces, tumbling(pieces, 30));
  for (size_t piece = 0; piece < pieces.size(); ++piece) {
    EXPECT_EQ(pivot_of(baked, piece), pivot_of(exact, piece));
    EXPECT_EQ(rest_frame_of(baked, piece), piece);
    EXPECT_EQ(stored_placement(baked, piece, piece), Placement());
  }
}

TEST(Digits, TheStatedErrorIsTheWorstThatAnyVertexHas) {
  const std::vector<Part> pieces = voronoi_block({3, 6, 3}, 12, 2);
  const bake::Bake baked = packed(pieces, tumbling(pieces, 40), in_bytes());
  const bake::Bake exact = packed(pieces, tumbling(pieces, 40));
  double worst = 0;
  for (int frame = 0; frame < 40; ++frame) {
    const std::vector<Vec3> got = bake::posed_mesh(baked, frame).positions;
    const std::vector<Vec3> wanted = bake::posed_mesh(exact, frame).positions;
    for (size_t i = 0; i < got.size(); ++i) worst = std::max(worst, (got[i] - wanted[i]).length());
  }
  EXPECT_NEAR(baked.manifest.error.value(), worst, 1e-5);
  EXPECT_GT(worst, 1e-4);
  EXPECT_LT(worst, 0.005 * 6);
}

TEST(Digits, AnOffsetIsTwoDigitsUnderItsColumnsExponent) {
  const std::vector<Part> pieces = blocks(2, 1, 1);
  Motion motion = tumbling(pieces, 2);
  motion.placements = {{}, {}, {}, {.offset = {100.5F, -0.25F, 0}}};
  const bake::Bake baked = packed(pieces, motion);
  const io::Texture digits =
      digits_of(baked.position, bake::texture_roles[0], baked.manifest.layout);
  ASSERT_EQ(std::pair(digits.width, digits.height), std::pair(size_t{2}, size_t{5}));
  // A pair reaches 32,512. So 100.5 is 25,728 steps of 2^-8, which is 255 · 101 − 27.
  EXPECT_EQ(Vec3f(digits.at(1, 0).x, digits.at(1, 3).x, digits.at(1, 4).x), Vec3f(-8, 101, -27));
  EXPECT_EQ(values_of(digits, bake::texture_roles[0], baked.manifest.layout).texels,
            baked.position.texels);
}

TEST(Width, ByDefaultPadsLessThanOneTexelARow) {
  for (const size_t pieces : {40, 4096, 4097, 5200, 9001, 100'000}) {
    const bake::Layout layout = bake::make_layout(pieces, 30, {});
    EXPECT_LE(layout.width, 4096);
    EXPECT_EQ(layout.rows, (pieces + 4095) / 4096);
    EXPECT_LT(layout.width * layout.rows - pieces, layout.rows);
  }
  EXPECT_EQ(bake::make_layout(5200, 30, {.max_width = 4096}).width, 4096);
  // These 142,800 texels need 2^18 at least. Two rows of 4096 a frame would take twice that.
  const bake::Layout layout = bake::make_layout(4200, 34, {.power_of_two = true});
  const bake::Texel size = bake::padded(layout.image_size(34));
  EXPECT_EQ(size.x * size.y, 1 << 18);
}

}  // namespace
}  // namespace vatbake::test
