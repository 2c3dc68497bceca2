#include "sim/core/random.h"
#include "tests/support/solids.h"

namespace vatbake::test {
namespace {

using samples::add_polygon;
using samples::box;
using samples::Ends;

/// The mesh as one closed piece, which must have had this repair this many times.
Mesh repaired(const Mesh& mesh, std::string_view code, size_t count,
              const sim::RepairSettings& settings = {}) {
  const Broken result = broken(mesh, 1, {settings});
  EXPECT_EQ(note_of(result.notes, code).count, count) << code;
  EXPECT_EQ(open_edge_count(result.pieces.at(0).mesh), 0) << code;
  return result.pieces[0].mesh;
}

/// A cube of side 4 with no floor, and a window of side 2 in its +Z and its -Z wall.
Mesh hut() {
  Mesh mesh;
  for (int side = 0; side < 4; ++side) {
    Mesh wall;
    const std::vector<Vec3> outer{{-2, -2, 2}, {2, -2, 2}, {2, 2, 2}, {-2, 2, 2}};
    const Vec3 in(0.5, 0.5, 1);
    if (side % 2 == 1) add_polygon(wall, outer);
    for (size_t i = 0; i < 4 && side % 2 == 0; ++i)
      add_polygon(wall, {outer[i], outer[(i + 1) % 4], outer[(i + 1) % 4] * in, outer[i] * in});
    append(mesh, transformed(wall, compose(Vec3(0), axis_angle({0, 1, 0}, side * pi / 2))));
  }
  add_polygon(mesh, {{-2, 2, -2}, {-2, 2, 2}, {2, 2, 2}, {2, 2, -2}});
  return mesh;
}

TEST(Repair, AMissingFloorIsCapped) {
  const Mesh mesh = repaired(box(Vec3(0), {1, 2, 3}, 0, Ends::top), "capped_flat_holes", 1);
  EXPECT_NEAR(volume_of(mesh), 6, 1e-9);
  EXPECT_NEAR(inside_area(mesh), 3, 1e-9);
}

TEST(Repair, ACourtyardInAMissingFloorStaysOpen) {
  const auto square = [](double half, double y) {
    return samples::ring(half * std::sqrt(2), y, 4);
  };
  const Mesh walls =
      samples::loft({square(3, 0), square(3, 2), square(1, 2), square(1, 0)}, 0, Ends::none);
  const Mesh mesh = repaired(walls, "capped_flat_holes", 1);
  EXPECT_NEAR(volume_of(mesh), (36 - 4) * 2, 1e-9);
  EXPECT_FALSE(is_blocked(mesh, {0.1, 5, 0.2}, {0.1, -5, 0.2}));
}

TEST(Repair, ABentHoleIsCapped) {
  std::vector<Vec3> hem = samples::ring(1, 0, 12);
  for (size_t i = 0; i < hem.size(); ++i)
    hem[i].y = 0.05 * std::sin(pi * static_cast<double>(i) / 3);
  const Mesh mesh =
      repaired(samples::loft({hem, samples::ring(1, 2, 12)}, 0, Ends::top), "capped_bent_holes", 1);
  EXPECT_NEAR(volume_of(mesh), 3 * 2, 3 * 0.05);
}

TEST(Repair, WindowsStayOpenUnlessTheJobSaysToCapThem) {
  const Vec3 front(0.1, 0.2, 5);
  const Vec3 back(0.1, 0.2, -5);
  const Mesh kept = repaired(hut(), "kept_openings", 1);
  EXPECT_FALSE(is_blocked(kept, front, back));
  for (const Part& piece : broken(hut(), 30).pieces)
    EXPECT_FALSE(is_blocked(piece.mesh, front, back));
  const Mesh filled = repaired(hut(), "exposed_caps", 2, {.holes = sim::Holes::cap});
  EXPECT_NEAR(volume_of(filled), 64, 1e-9);
}

TEST(Repair, SheetsAreThickenedBehindTheirFront) {
  Mesh flag;
  add_polygon(flag, {{0, 0, 0}, {2, 0, 0}, {2, 1, 0}, {0, 1, 0}});
  const sim::RepairSettings settings{.sheet_thickness = 0.05};
  const Mesh mesh = repaired(flag, "thickened_sheets", 1, settings);
  EXPECT_NEAR(volume_of(mesh), 0.1, 1e-9);
  EXPECT_EQ(bounds_of(mesh.positions).max.z, 0);
  EXPECT_EQ(inside_area(mesh), 0);

  const Mesh two_sided = merged({{"", flag}, {"", inside_out(flag)}});
  EXPECT_NEAR(volume_of(repaired(two_sided, "thickened_sheets", 1, settings)), 0.1, 1e-9);
}

TEST(Repair, FlawsOfTheSurfaceAreMendedAndCounted) {
  const Mesh cube = box(Vec3(0), Vec3(1));
  const auto expect_cube = [](const Mesh& flawed, std::string_view code, size_t count) {
    const Mesh mesh = repaired(flawed, code, count);
    EXPECT_NEAR(volume_of(mesh), 1, 1e-5) << code;
    EXPECT_NEAR(outside_area(mesh), 6, 1e-5) << code;
    EXPECT_EQ(inside_area(mesh), 0) << code;
  };
  expect_cube(inside_out(cube), "inside_out_shells", 1);
  expect_cube(merged({{"", cube}, {"", cube}}), "doubled_faces", 12);
  Mesh flawed = cube;
  flawed.triangles.push_back(cube.triangles[3]);
  expect_cube(flawed, "doubled_faces", 1);
  flawed.triangles.back() = {{0, 1, 1}};
  expect_cube(flawed, "degenerate_faces", 1);
  flawed = cube;
  std::swap(flawed.triangles[5].corners[0], flawed.triangles[5].corners[1]);
  expect_cube(flawed, "flipped_faces", 1);
  flawed = cube;
  flawed.positions[0].x += 1e-6;
  expect_cube(flawed, "welded_vertices", 1);
  flawed = box(Vec3(0), Vec3(1), 0, Ends::top);
  for (const double x : {0.0, 0.5})
    add_polygon(flawed, {{x, 0, 0}, {x + 0.5, 0, 0}, {x + 0.5, 0, 1}, {x, 0, 1}});
  expect_cube(flawed, "t_junctions", 2);
}

TEST(Repair, SolidsThatShareAnEdgeAreParted) {
  const Mesh pair = merged({{"", box(Vec3(0), Vec3(1))}, {"", box({1, 0, 1}, {2, 1, 2})}});
  EXPECT_NEAR(volume_of(repaired(pair, "non_manifold_edges", 1)), 2, 1e-9);
}

TEST(Repair, HollowLeavesWallsOfThatThickness) {
  const Mesh block = box(Vec3(0), {4, 5, 6});
  const sim::RepairSettings settings{.hollow = 0.5};
  EXPECT_NEAR(volume_of(repaired(block, "hollowed_shells", 1, settings)), 120 - 3 * 4 * 5, 1e-9);
  EXPECT_NEAR(volume_of(merged(broken(block, 25, {settings}).pieces)), 60, 1e-6);
  EXPECT_NEAR(volume_of(repaired(box(Vec3(0), {4, 0.8, 6}), "left_solid", 1, settings)), 19.2,
              1e-9);
}

TEST(Repair, AShellWithinAnotherKeepsItsVolume) {
  const Mesh outer = box(Vec3(0), Vec3(4), 0, Ends::top);
  const Mesh inner = box({0.1, 0, 0.1}, Vec3(3.9), 0, Ends::top);
  const Mesh cut = merged(broken(merged({{"", outer}, {"", inner}}), 200).pieces);
  EXPECT_NEAR(volume_of(cut), 64 + 3.8 * 3.8 * 3.9, 1e-5);
  EXPECT_NEAR(outside_area(cut), 80 + 3.8 * 3.8 + 4 * 3.8 * 3.9, 1e-6);
}

TEST(Repair, AnyHeapOfTrianglesEndsClosed) {
  for (uint64_t seed = 0; seed < 40; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    Mesh heap = seed % 2 == 0 ? merged(blocks(2, 2, 2)) : torus(2, 1, 6);
    std::erase_if(heap.triangles, [&](const Triangle&) { return random.uniform() < 0.2; });
    for (Triangle& triangle : heap.triangles) {
      if (random.uniform() < 0.1) std::swap(triangle.corners[0], triangle.corners[1]);
    }
    const std::vector<Part> pieces = broken(heap, 12, {}, seed).pieces;
    EXPECT_EQ(pieces.size(), 12);
    for (const Part& piece : pieces) EXPECT_EQ(open_edge_count(piece.mesh), 0);
  }
}

}  // namespace
}  // namespace vatbake::test
