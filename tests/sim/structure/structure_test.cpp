// Which pieces touch, what stands, and how chunks form, on grids of cubes where each can be
// counted.
#include <gtest/gtest.h>

#include <set>

#include "sim/core/disjoint_sets.h"
#include "sim/fracture/hulls/bodies.h"
#include "sim/structure/chunks.h"
#include "tests/support/scenes.h"

namespace vatbake::test {
namespace {

using testing::ElementsAre;
using testing::UnorderedElementsAre;

std::vector<Body> bodies_of(const std::vector<Part>& parts) {
  Notes notes;
  return sim::make_bodies(parts, {}, notes);
}

TEST(Neighbours, CubesInAGridTouchThoseAcrossEachFaceEdgeAndCorner) {
  const sim::Neighbours neighbours = sim::neighbours_of(bodies_of(blocks(3, 3, 3)), 0.01);
  EXPECT_EQ(neighbours[13].size(), 26);
  EXPECT_THAT(neighbours[0], UnorderedElementsAre(1, 3, 4, 9, 10, 12, 13));
  for (uint32_t i = 0; i < neighbours.size(); ++i) {
    for (const uint32_t other : neighbours[i]) EXPECT_THAT(neighbours[other], testing::Contains(i));
  }
}

TEST(Neighbours, AGapCountsAlongAFaceAndNotBetweenBoxes) {
  // Turned so that their boxes overlap however far apart their faces are.
  for (const double gap : {0.04, 0.06}) {
    std::vector<Part> pair = blocks(2, 1, 1);
    pair[1].mesh = transformed(pair[1].mesh, compose({gap, 0, 0}));
    const auto bodies = bodies_of(moved(pair, compose(Vec3(0), axis_angle({0, 1, 0}, pi / 4))));
    EXPECT_EQ(sim::neighbours_of(bodies, 0.05)[0].size(), gap < 0.05 ? 1 : 0) << gap;
  }
}

TEST(Support, OnlyHeldPiecesWithAHeldPathToAnAnchorStand) {
  const sim::Neighbours column = sim::neighbours_of(bodies_of(blocks(1, 4, 1)), 0.01);
  const std::vector base{true, false, false, false};
  EXPECT_THAT(sim::supported(column, base, {true, true, true, true}), testing::Each(true));
  EXPECT_THAT(sim::supported(column, base, {true, false, true, true}),
              ElementsAre(true, false, false, false));
  EXPECT_THAT(sim::supported(column, base, {false, true, true, true}), testing::Each(false));
  EXPECT_THAT(sim::supported(column, {true, false, false, true}, {true, false, true, true}),
              ElementsAre(true, false, true, true));
}

size_t connected_groups(std::span<const uint32_t> members, const sim::Neighbours& neighbours) {
  DisjointSets groups(members.size());
  for (uint32_t a = 0; a < members.size(); ++a) {
    for (uint32_t b = 0; b < a; ++b) {
      if (std::ranges::count(neighbours[members[a]], members[b]) > 0) groups.join(a, b);
    }
  }
  return groups.sets().size();
}

TEST(Chunks, AreConnectedApartAndOfTheSizeAskedFor) {
  const std::vector<Body> bodies = bodies_of(voronoi_block({4, 3, 1}, 60, 5));
  const sim::Neighbours neighbours = sim::neighbours_of(bodies, 0.01);
  std::vector<bool> is_pinned(bodies.size());
  is_pinned[7] = is_pinned[30] = true;
  for (uint64_t seed = 1; seed <= 20; ++seed) {
    const size_t size = 2 + seed % 9;
    std::set<uint32_t> seen{7, 30};
    const auto chunks = sim::chunks_of(bodies, neighbours, is_pinned, size, seed);
    ASSERT_EQ(chunks.at(0).size(), size);  // the first has every piece to choose from
    for (const std::vector<uint32_t>& chunk : chunks) {
      EXPECT_THAT(chunk.size(), testing::AllOf(testing::Ge(2), testing::Le(size)));
      EXPECT_EQ(connected_groups(chunk, neighbours), 1);
      for (const uint32_t piece : chunk) EXPECT_TRUE(seen.insert(piece).second) << piece;
    }
  }
}

TEST(Chunks, JoinedCubesWeighAndTurnAsTheBoxThatTheyFill) {
  Body whole;
  for (const Body& body : bodies_of(blocks(3, 2, 1))) whole.mass = combined(whole.mass, body.mass);
  EXPECT_NEAR(whole.mass.volume, 6, 1e-9);
  EXPECT_THAT(whole.mass.center, IsNear(Vec3(0, 1, 0), 1e-9));
  // m (b² + c²) / 12 about each axis of a 3 by 2 by 1 box.
  EXPECT_TRUE(whole.mass.inertia.equalWithAbsError({2.5, 0, 0, 0, 5, 0, 0, 0, 6.5}, 1e-9));
}

TEST(Asserts, CatchABrokenPrecondition) {
  EXPECT_THROW(std::ignore = sim::chunks_of({}, {{}}, {}, 2, 1), std::logic_error);
}

}  // namespace
}  // namespace vatbake::test
