#include "sim/core/parallel.h"
#include "sim/fracture/cut/fragments.h"
#include "sim/fracture/detail/meshing.h"
#include "sim/geometry/sampling.h"
#include "sim/scene/body.h"
#include "tests/support/solids.h"

namespace vatbake::test {
namespace {

using samples::box;

Mesh nested_boxes() {
  return merged({{"", box(Vec3(-3), Vec3(3))},
                 {"", inside_out(box(Vec3(-2), Vec3(2)))},
                 {"", box(Vec3(-1), Vec3(1))}});
}

void expect_whole(const std::vector<Part>& pieces, double volume) {
  double sum = 0;
  for (const Part& piece : pieces) {
    EXPECT_EQ(open_edge_count(piece.mesh), 0) << piece.name;
    EXPECT_GT(volume_of(piece.mesh), 0) << piece.name;
    sum += volume_of(piece.mesh);
  }
  EXPECT_NEAR(sum / volume, 1, 1e-6);
}

Vec3 center_of(const Part& piece) {
  return mass_properties(piece.mesh, piece.mesh.positions[0]).center;
}

TEST(Cut, ClosedSolidsKeepTheirVolumeAndStayClosedHoweverTheyAreTurnedAndScaled) {
  const std::vector<std::pair<Mesh, double>> solids{
      {box(Vec3(0), {1, 2, 3}), 6},
      {nested_boxes(), 216 - 64 + 8},
      {torus(2, 0.5, 4), 4 * std::sqrt(8.0) * 0.5 * std::sqrt(0.5)},  // by Pappus
      {torus(2, 0.7, 17), volume_of(torus(2, 0.7, 17))},
      {merged(blocks(3, 2, 3)), 18},
      {merged({{"", box(Vec3(0), Vec3(2))}, {"", box(Vec3(1), Vec3(3))}}), 16}};
  for (uint64_t seed = 0; seed < 8 * solids.size(); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const auto& [mesh, volume] = solids[seed % solids.size()];
    const double scale = seed < solids.size() ? 1 : std::pow(10, random.uniform(-3, 3));
    const Quat turn = axis_angle(random_direction(random), scale == 1 ? 0 : random.uniform(0, pi));
    const auto count = static_cast<size_t>(random.uniform(2, 60));
    const std::vector<Part> pieces =
        broken(transformed(mesh, compose(random_direction(random) * scale * 9, turn, Vec3(scale))),
               count, {.pattern{{.over = static_cast<sim::Spread>(seed % 5 % 3)}}}, seed)
            .pieces;
    EXPECT_EQ(pieces.size(), count);
    expect_whole(pieces, volume * scale * scale * scale);
  }
}

TEST(Cut, WallsThroughVerticesEdgesAndFacesLeaveNothingOpen) {
  for (uint64_t seed = 0; seed < 60; ++seed) {
    SCOPED_TRACE(seed);
    Mesh mesh = std::array{nested_boxes(), torus(2, 1, 4), merged(blocks(2, 2, 2))}[seed % 3];
    const double volume = volume_of(mesh);
    sim::Tally tally;
    std::vector<sim::Polyhedron> solids;
    for (const sim::ClosedShell& closed :
         sim::closed_shells(mesh, {TriangleTree(triangles_of(mesh)), 6}, {}, tally))
      solids.push_back(sim::polyhedron_of(closed.shell, 1e-6));
    // Sites on a coarse grid put their walls on that of the solids' own corners.
    Random random(seed);
    std::vector<Vec3> sites(2 + seed);
    for (Vec3& site : sites) site = Imath::V3i(random_point(random, Box3{Vec3(-3.9), Vec3(3.9)}));
    std::vector<Part> pieces;
    mesh.uv_sets.resize(1);
    const auto cells = sim::voronoi_cells(distinct(sites), {Vec3(-3), Vec3(3)}, Mat3());
    for (const auto& fragments : sim::cut_cells(solids, cells, 1e-6)) {
      Mesh piece = sim::shape_of_piece(fragments, mesh, inside_material);
      EXPECT_EQ(open_edge_count(piece), 0);
      pieces.push_back({"", std::move(piece)});
    }
    EXPECT_NEAR(volume_of(merged(pieces)) / volume, 1, 1e-6);
  }
}

TEST(Cut, OutsideFacesKeepEveryAttribute) {
  Mesh mesh = box(Vec3(0), {2, 3, 1}, 4);
  mesh.uv_sets.assign(2, {});
  mesh.color_sets.resize(1);
  const auto uv_at = [](const Vec3& p) { return Vec2f(Vec2(p.x + 2 * p.z, p.y - p.z)); };
  for (size_t i = 0; i < mesh.positions.size(); ++i) {
    mesh.uv_sets[0].push_back(uv_at(mesh.positions[i]));
    mesh.uv_sets[1].push_back(uv_at(mesh.positions[i]) * 0.5F);
    mesh.color_sets[0].emplace_back(Vec3f(mesh.positions[i] / 3));
    mesh.tangents.push_back(make_tangent(mesh.normals[i], Vec3(1), -1));
  }
  const Mesh cut = merged(broken(mesh, 30).pieces);
  EXPECT_NEAR(outside_area(cut), 22, 1e-6);
  for (const Triangle& triangle : cut.triangles) {
    const Vec3 normal = area_vector(corners_of(cut, triangle)).normalized();
    for (const uint32_t i : triangle.corners) {
      EXPECT_THAT(cut.normals[i], IsNear(normal, 1e-5));
      if (triangle.material == inside_material) continue;
      EXPECT_EQ(triangle.material, 4);
      EXPECT_LT((cut.uv_sets[0][i] - uv_at(cut.positions[i])).length(), 1e-5);
      EXPECT_LT((cut.uv_sets[1][i] * 2 - uv_at(cut.positions[i])).length(), 1e-5);
      EXPECT_THAT(xyz(cut.color_sets[0][i]), IsNear(cut.positions[i] / 3, 1e-5));
      EXPECT_LT((cut.tangents[i] - make_tangent(normal, Vec3(1), -1)).length(), 1e-5);
    }
  }
}

TEST(Cut, InsideUvsHaveTheDensityAskedFor) {
  const Mesh cut = merged(broken(box(Vec3(0), Vec3(2)), 20, {.dress{.uv_density = 3}}).pieces);
  ASSERT_GT(inside_area(cut), 10);
  for (const Triangle& triangle : cut.triangles) {
    if (triangle.material != inside_material) continue;
    const auto [a, b, c] = triangle.corners;
    for (const uint32_t other : {b, c}) {
      EXPECT_NEAR((cut.uv_sets[0][a] - cut.uv_sets[0][other]).length(),
                  3 * (cut.positions[a] - cut.positions[other]).length(), 1e-4);
    }
  }
}

TEST(Cut, PartsThatTouchNothingAreNeverOnePiece) {
  const Mesh apart = merged({{"", box(Vec3(0), Vec3(1))},
                             {"", box({2, 0, 0}, {3, 1, 1})},
                             {"", box({4, 0, 0}, {5, 1, 1})}});
  for (const Part& piece : broken(apart, 5).pieces)
    EXPECT_LE(bounds_of(piece.mesh.positions).size().x, 1 + 1e-9);
  const Broken too_few = broken(apart, 2);
  EXPECT_EQ(too_few.pieces.size(), 3);
  EXPECT_THAT(note_of(too_few.notes, "piece_count").message, testing::HasSubstr("touch nothing"));
}

TEST(Cut, ThreadsDoNotMatterAndSeedsDo) {
  const auto positions = [](int threads, uint64_t seed) {
    Mesh all;
    with_threads(threads, [&] { all = merged(broken(torus(2, 1, 9), 50, {}, seed).pieces); });
    return all.positions;
  };
  EXPECT_TRUE(positions(1, 1) == positions(4, 1));
  EXPECT_FALSE(positions(1, 1) == positions(1, 2));
}

TEST(Scatter, APaintedRegionAndAnImpactGetMorePieces) {
  Mesh beam = samples::loft({samples::ring(1, 0, 4), samples::ring(1, 3.99, 4),
                             samples::ring(1, 4.01, 4), samples::ring(1, 8, 4)});
  beam.color_sets.resize(1);
  for (const Vec3& position : beam.positions)
    beam.color_sets[0].emplace_back(0, position.y > 4 ? 1 : 0, 0, 1);
  const auto in_top_half = [&](sim::ScatterSettings scatter) {
    scatter.over = sim::Spread::volume;
    scatter.variety = 0;
    return std::ranges::count_if(broken(beam, 200, {.pattern{scatter}}).pieces,
                                 [](const Part& piece) { return center_of(piece).y > 4; });
  };
  // Binomial shares of 200, within three standard deviations.
  EXPECT_NEAR(in_top_half({}), 100, 21);
  EXPECT_NEAR(in_top_half({.paint = sim::Channel::green, .contrast = 4}), 160, 17);
  EXPECT_NEAR(in_top_half({.paint = sim::Channel::red}), 100, 21);
  EXPECT_LT(in_top_half({.impact = Vec3(0, 1, 0)}), 40);
}

TEST(Scatter, StretchMakesSplintersAndSlabs) {
  const auto aspect = [](double stretch) {
    const sim::ScatterSettings scatter{
        .over = sim::Spread::volume, .variety = 0, .stretch = stretch, .stretch_axis{2, 0, 0}};
    Vec3 sum(0);
    for (const Part& piece : broken(box(Vec3(0), Vec3(4)), 300, {.pattern{scatter}}).pieces)
      sum += bounds_of(piece.mesh.positions).size();
    return sum.x / sum.y;
  };
  EXPECT_NEAR(aspect(1), 1, 0.1);
  EXPECT_NEAR(aspect(3), 3, 0.7);
  EXPECT_NEAR(1 / aspect(1.0 / 3), 3, 0.7);
}

}  // namespace
}  // namespace vatbake::test
