#include "sim/structure/bonds.h"

#include "tests/support/solids.h"

namespace vatbake::test {
namespace {

using samples::box;

TEST(Bonds, TwoBlocksShareTheRectangleWhereTheyMeet) {
  for (const double gap : {0.0, 0.005}) {
    const std::vector<Bond> bonds = sim::find_bonds(
        std::vector<Part>{{"", box(Vec3(0), {3, 1, 2})}, {"", box({1, 1 + gap, 1}, {5, 2, 4})}});
    ASSERT_EQ(bonds.size(), 1);
    EXPECT_NEAR(bonds[0].area, 2, 1e-6);
    EXPECT_THAT(bonds[0].center, IsNear(Vec3(2, 1, 1.5), gap + 1e-6));
    EXPECT_THAT(bonds[0].normal, IsNear(Vec3(0, 1, 0), 1e-9));
    EXPECT_NEAR(bonds[0].spread[0][0], 1 * 2 * 2 * 2 / 12.0, 1e-6);  // b h³ / 12
    EXPECT_NEAR(bonds[0].spread[2][2], 2 * 1 * 1 * 1 / 12.0, 1e-6);
  }
}

TEST(Bonds, BlocksThatMeetAtAnEdgeOrNotAtAllHaveNone) {
  EXPECT_EQ(sim::find_bonds(blocks(3, 3, 3)).size(), 3 * 2 * 9);
  EXPECT_EQ(sim::find_bonds(
                std::vector<Part>{{"", box(Vec3(0), Vec3(1))}, {"", box({0, 1.2, 0}, {1, 2, 1})}})
                .size(),
            0);
}

TEST(Bonds, APostThatIsDrivenIntoABlockIsBondedToIt) {
  const std::vector<Bond> bonds = sim::find_bonds(
      std::vector<Part>{{"", box(Vec3(0), Vec3(2))}, {"", box({0.8, 1.5, 0.8}, {1.2, 4, 1.2})}});
  ASSERT_EQ(bonds.size(), 1);
  EXPECT_GT(bonds[0].normal.y, 0.9);
  EXPECT_GE(bonds[0].area, 0.16 * 0.9);
}

TEST(Bonds, ThoseOfACutAddUpToHalfItsInside) {
  for (const MadeOf kind : {MadeOf::stone, MadeOf::brick, MadeOf::wood}) {
    const std::vector<Part> pieces = broken(box(Vec3(0), {3, 2, 1}), 40, {.made_of = kind}).pieces;
    double area = 0;
    for (const Bond& bond : sim::find_bonds(pieces)) area += bond.area;
    EXPECT_NEAR(area / inside_area(merged(pieces)), 0.5, 0.01);
  }
}

TEST(Bonds, PiecesLookCutAndThePartsOfAHouseDoNot) {
  EXPECT_TRUE(sim::looks_cut(voronoi_block({2, 3, 1}, 12, 1)));
  EXPECT_TRUE(sim::looks_cut(blocks(2, 2, 2)));
  std::vector<Part> house{{"walls", box(Vec3(0), {8, 3, 4})},
                          {"roof", box({-0.3, 2.9, -0.3}, {8.3, 3.2, 4.3})}};
  for (int i = 1; i < 8; ++i)
    house.push_back({"window", box({i - 0.3, 1, -0.1}, {i + 0.3, 2, 0.05})});
  EXPECT_FALSE(sim::looks_cut(house));
}

}  // namespace
}  // namespace vatbake::test
