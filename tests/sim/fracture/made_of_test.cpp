#include <Imath/ImathMatrixAlgo.h>

#include "sim/geometry/sampling.h"
#include "sim/geometry/triangle_tree.h"
#include "sim/structure/bonds.h"
#include "tests/support/solids.h"

namespace vatbake::test {
namespace {

using samples::box;

std::vector<double> sorted_volumes(std::span<const Part> pieces) {
  std::vector<double> volumes;
  for (const Part& piece : pieces) volumes.push_back(volume_of(piece.mesh));
  std::ranges::sort(volumes);
  return volumes;
}

Mesh four_walls() {
  return merged({{"", box(Vec3(0), {4, 3, 0.3})},
                 {"", box({0, 0, 3}, {4, 3, 3.3})},
                 {"", box({0, 0, 0.3}, {0.3, 3, 3})},
                 {"", box({3.7, 0, 0.3}, {4, 3, 3})}});
}

class EachKind : public testing::TestWithParam<MadeOf> {};

TEST_P(EachKind, GivesClosedPiecesOfTheNumberAskedForAndKeepsTheVolume) {
  const std::array solids{box(Vec3(0), {1, 2, 3}), box(Vec3(0), {2, 1.5, 0.02}),
                          box(Vec3(0), {4, 0.3, 0.1}), torus(2, 0.7, 9), four_walls()};
  for (uint64_t seed = 0; seed < 4 * solids.size(); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const double scale = std::pow(10, random.uniform(-2, 2));
    const Quat turn =
        axis_angle(random_direction(random), seed % 4 < 2 ? 0 : random.uniform(0, pi));
    const Mesh mesh =
        transformed(solids[seed % solids.size()], compose(Vec3(scale), turn, Vec3(scale)));
    const auto count = static_cast<size_t>(random.uniform(5, 50));
    const CutSettings settings{.made_of = GetParam(),
                               .dress{.rough = static_cast<double>(seed % 2)}};
    const std::vector<Part> pieces = broken(mesh, count, settings, seed).pieces;
    EXPECT_EQ(pieces.size(), count);
    for (const Part& piece : pieces) {
      EXPECT_EQ(open_edge_count(piece.mesh), 0);
      EXPECT_GT(volume_of(piece.mesh), 0);
    }
    EXPECT_NEAR(volume_of(merged(pieces)) / volume_of(mesh), 1, 0.002);
  }
}

INSTANTIATE_TEST_SUITE_P(MadeOf, EachKind,
                         testing::Values(MadeOf::stone, MadeOf::brick, MadeOf::wood, MadeOf::glass,
                                         MadeOf::metal, MadeOf::foliage),
                         [](const auto& each) { return std::string(traits_of(each.param).name); });

TEST(MadeOf, StoneHasAFewLargePiecesAmongManySmall) {
  const std::vector<double> volumes = sorted_volumes(broken(box(Vec3(0), Vec3(4)), 100).pieces);
  EXPECT_GT(volumes.back(), 5 * volumes[50]);
  EXPECT_LT(volumes[50], 64.0 / 100);
}

TEST(MadeOf, WoodSplintersAlongEachPlanksOwnAxis) {
  for (uint64_t seed = 0; seed < 12; ++seed) {
    Random random(seed);
    const Quat turn = axis_angle(random_direction(random), random.uniform(0, pi));
    const Mesh plank =
        box(Vec3(0), {random.uniform(1.5, 4), random.uniform(0.2, 0.6), random.uniform(0.04, 0.2)});
    std::vector<double> aspects;
    for (const Part& piece :
         broken(transformed(plank, compose(Vec3(0), turn)), 20, {.made_of = MadeOf::wood}, seed)
             .pieces) {
      const Vec3 size =
          bounds_of(transformed(piece.mesh, compose(Vec3(0), ~turn)).positions).size();
      aspects.push_back(size.x / std::max(size.y, size.z));
    }
    EXPECT_GE(median(aspects), 3) << seed;
  }
}

TEST(MadeOf, BrickBreaksOnlyAlongItsMortar) {
  const Vec2 brick(0.5, 0.25);
  const Mesh cut = merged(broken(box(Vec3(0), {5, 3, 0.2}), 20,
                                 {.pattern{.brick_size = brick}, .made_of = MadeOf::brick})
                              .pieces);
  double bed_area = 0;
  for (const Triangle& triangle : cut.triangles) {
    if (triangle.material != inside_material) continue;
    const TrianglePoints corners = corners_of(cut, triangle);
    const Vec3 normal = area_vector(corners).normalized();
    EXPECT_NEAR(std::max(std::abs(normal.x), std::abs(normal.y)), 1, 1e-3);
    if (std::abs(normal.y) < 0.5) continue;
    EXPECT_NEAR(std::remainder(corners[0].y, brick.y), 0, 1e-3);
    bed_area += area_vector(corners).length();
  }
  EXPECT_GT(bed_area, 0.3 * inside_area(cut));
}

TEST(MadeOf, GlassCracksInRaysAndIsFinerTowardTheHit) {
  const Vec3 hit(0.6, 0.9, 0);
  const std::vector<Part> pieces =
      broken(box(Vec3(0), {2, 2, 0.01}), 60, {.pattern{.at = hit}, .made_of = MadeOf::glass})
          .pieces;
  std::array<std::vector<double>, 2> volumes;  // near and far
  for (const Part& piece : pieces)
    volumes[(bounds_of(piece.mesh.positions).center() - hit).length() > 0.45 ? 1 : 0].push_back(
        volume_of(piece.mesh));
  EXPECT_GT(median(volumes[1]), 3 * median(volumes[0]));

  // Cracks that ran any way at all would have a third of their length within 30° of a ray.
  double along_rays = 0;
  double in_all = 0;
  for (const Bond& bond : sim::find_bonds(pieces)) {
    in_all += bond.area;
    if (std::abs(bond.normal.dot((bond.center - hit).normalized())) < 0.5) along_rays += bond.area;
  }
  EXPECT_GT(along_rays / in_all, 0.6);
}

TEST(MadeOf, MetalPartsComeLooseWhole) {
  const std::vector<double> volumes =
      sorted_volumes(broken(merged(blocks(3, 1, 2)), 6, {.made_of = MadeOf::metal}).pieces);
  EXPECT_THAT(volumes, testing::Each(testing::DoubleNear(1, 1e-9)));
}

TEST(Rough, FacesMateExactlyAndTheOutsideStaysWhereItWas) {
  const Box3 block(Vec3(0), {3, 2, 1});
  const Mesh flat = merged(broken(box(block.min, block.max), 30).pieces);
  const Mesh rough = merged(broken(box(block.min, block.max), 30, {.dress{.rough = 1}}).pieces);
  EXPECT_GT(inside_area(rough), 1.01 * inside_area(flat));
  EXPECT_NEAR(outside_area(rough), 22, 1e-4);
  Mesh inside = rough;
  std::erase_if(inside.triangles,
                [](const Triangle& triangle) { return triangle.material != inside_material; });
  const TriangleTree tree(triangles_of(inside));
  for (const TrianglePoints& corners : tree.triangles()) {
    const Vec3 normal = area_vector(corners).normalized();
    if (area_vector(corners).length() < 1e-5) continue;
    const std::optional<Hit> mate =
        tree.first_hit(vatbake::center_of(corners) + normal * 1e-5, -normal);
    ASSERT_TRUE(mate);
    EXPECT_LT(mate->distance, 2e-5);
  }
  // Faces that mate enclose nothing between them.
  EXPECT_NEAR(volume_of(inside), 0, 1e-5);
  for (const Vec3& position : rough.positions) EXPECT_TRUE(grown(block, 1e-6).intersects(position));
}

TEST(PlacedCuts, NoPieceSpansAPlane) {
  const Plane plane{Vec3(1, 2, 0).normalized(), 1.5};
  const std::vector<Part> pieces = broken(box(Vec3(0), Vec3(2)), 25, {.cuts{{plane}}}).pieces;
  EXPECT_EQ(pieces.size(), 25);
  for (const Part& piece : pieces) {
    Box3 span;
    for (const Vec3& position : piece.mesh.positions) span.extendBy(Vec3(plane.distance(position)));
    EXPECT_TRUE(span.min.x > -1e-6 || span.max.x < 1e-6);
  }
}

TEST(PlacedCuts, AClosedMeshCutsItsOwnShapeOut) {
  const Mesh wall = box({-3, -0.2, -3}, {3, 0.2, 3});
  // The ring lies between squares, and its section at a height y is 8 (1 - |y| / 5).
  const Mesh ring = transformed(torus(2, 0.5, 4), compose(Vec3(0), Quat(), {1, 10, 1}));
  for (const auto& [cutter, volume] : {std::pair(box(Vec3(-1), Vec3(1)), 2 * 2 * 0.4),
                                       std::pair(ring, 8 * (0.4 - 0.2 * 0.2 / 5))}) {
    const size_t count = cutter.triangles.size() == 12 ? 2 : 3;
    const std::vector<Part> pieces =
        broken(wall, count, {.cuts{{{}, triangles_of(cutter)}}}).pieces;
    EXPECT_THAT(sorted_volumes(pieces), testing::Contains(testing::DoubleNear(volume, 1e-5)));
    EXPECT_NEAR(volume_of(merged(pieces)), 14.4, 1e-5);
    for (const Part& piece : pieces) EXPECT_EQ(open_edge_count(piece.mesh), 0);
  }
}

TEST(PlacedCuts, ASheetPartsWhatIsOnItsTwoSides) {
  Mesh roof;
  samples::add_polygon(roof, {{-1, 0.5, -1}, {-1, 0.5, 3}, {1, 1.5, 3}, {1, 1.5, -1}});
  samples::add_polygon(roof, {{1, 1.5, -1}, {1, 1.5, 3}, {3, 0.5, 3}, {3, 0.5, -1}});
  EXPECT_THAT(
      sorted_volumes(broken(box(Vec3(0), Vec3(2)), 2, {.cuts{{{}, triangles_of(roof)}}}).pieces),
      testing::Pointwise(testing::DoubleNear(1e-6), {3.0, 5.0}));
}

TEST(Hollow, TheBuildingIsHollowedAsAWhole) {
  // Two storeys, one on the other, make one room and not two.
  const Mesh storeys = merged({{"", box(Vec3(0), {4, 3, 4})}, {"", box({0, 3, 0}, {4, 6, 4})}});
  const Mesh hollow = merged(broken(storeys, 10, {.repair{.hollow = 0.5}}).pieces);
  EXPECT_FALSE(is_blocked(hollow, {2, 1, 2}, {2, 5, 2}));
  EXPECT_NEAR(volume_of(hollow), 96 - 3 * 3 * 5, 2);
}

TEST(Hollow, AutoPicksAWallAndLeavesThinThingsAlone) {
  const Broken block = broken(box(Vec3(0), Vec3(10)), 5, {.repair{.hollow = std::nullopt}});
  EXPECT_THAT(volume_of(merged(block.pieces)), testing::AllOf(testing::Gt(150), testing::Lt(700)));
  EXPECT_THAT(note_of(block.notes, "chose_hollow").message, testing::HasSubstr("m thick"));
  EXPECT_NEAR(volume_of(merged(broken(four_walls(), 5, {.repair{.hollow = std::nullopt}}).pieces)),
              volume_of(four_walls()), 1e-6);
}

}  // namespace
}  // namespace vatbake::test
