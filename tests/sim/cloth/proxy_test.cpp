#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/support/cloth.h"
#include "tests/support/files.h"

namespace vatbake::test {
namespace {

Mesh turned_over(Mesh mesh, double depth) {
  return transformed(std::move(mesh), compose({0, 0, -depth}, {}, {1, 1, -1}));
}

/// The same flag of 1.5 by 1 m, as different artists might have made it.
std::map<std::string, Mesh> flags_as_modelled() {
  const Mesh plain = upright_sheet(13, 9);
  std::map<std::string, Mesh> flags{{"one quad", upright_sheet(2, 2)},
                                    {"slivers", upright_sheet(60, 3)},
                                    {"split at every edge", flat_shaded(plain)},
                                    {"too fine", upright_sheet(120, 80)},
                                    {"a thin box", samples::box({0, 1, -0.01}, {1.5, 2, 0.01})}};
  append(flags["two-sided"] = plain, turned_over(plain, 0));
  append(flags["lined"] = plain, turned_over(plain, 0.01));
  append(flags["with a badge"] = plain, samples::box({0.7, 1.4, 0}, {0.75, 1.45, 0.01}));
  append(flags["two panels"] = upright_sheet(7, 9, {0.75, 1}),
         transformed(upright_sheet(6, 12, {0.75, 1}), compose({0.75, 0, 0})));
  return flags;
}

TEST(ClothProxy, EveryWayOfModellingAFlagGivesOneSheetThatFlies) {
  for (const auto& [name, mesh] : flags_as_modelled()) {
    SCOPED_TRACE(name);
    ClothScene scene(mesh, {sim::Pin::left});
    if (name == "too fine") scene.garment.proxy_points = 600;
    const sim::ClothSheet sheet = scene.made().sheet;
    EXPECT_NEAR(area_of(sheet), 1.5, 0.03);
    EXPECT_EQ(std::ranges::max(panels_of(sheet)), 0);
    EXPECT_THAT(sheet.points.size(), testing::AllOf(testing::Gt(150), testing::Lt(1000)));
    scene.physics.wind_speed = 7;
    scene.physics.preroll = 1;
    const sim::ClothTake take = scene.play(10);
    EXPECT_LT(take.report.stretch, take.report.stretch_bound);
    EXPECT_NEAR(bounds_of(take.frames.back()).max.x, 1.3, 0.3);
    EXPECT_EQ(scene.notes.all.size(), 0);
  }
}

TEST(ClothProxy, CarriesPositionsNormalsAndTangentsThroughARigidMove) {
  Mesh mesh = upright_sheet(9, 7);
  append(mesh, turned_over(mesh, 0.02));
  const sim::Garment garment = ClothScene(mesh, {sim::Pin::top}).made();
  const Mat4 move = compose({1, 2, 3}, axis_angle(slant, 2));
  std::vector<Vec3> points = garment.sheet.points;
  for (Vec3& point : points) point *= move;
  const sim::MeshCarrier carrier(garment.sheet, garment.visible.mesh);
  const Mesh carried = carrier.mesh_at(carrier.positions(points));
  const Mesh expected = transformed(mesh, move);
  for (size_t i = 0; i < mesh.positions.size(); ++i) {
    EXPECT_LT((carried.positions[i] - expected.positions[i]).length(), 1e-9);
    EXPECT_LT((carried.normals[i] - expected.normals[i]).length(), 1e-5);
    EXPECT_LT((carried.tangents[i] - expected.tangents[i]).length(), 1e-5);
  }
}

TEST(ClothProxy, IsPinnedWhereItMeetsAPole) {
  ClothScene scene(upright_sheet(31, 21));
  scene.parts.push_back({"pole", samples::box({-0.05, 0, -0.02}, {-0.005, 2.1, 0.02})});
  const sim::ClothSheet sheet = scene.made().sheet;
  for (size_t i = 0; i < sheet.points.size(); ++i)
    EXPECT_EQ(sheet.is_pinned[i], sheet.points[i].x == 0);
}

TEST(ClothProxy, SubdividingKeepsTheShapeAndTheUvs) {
  ClothScene scene(upright_sheet(2, 2), {sim::Pin::top});
  scene.garment.subdivisions = 3;
  const Mesh mesh = scene.made().visible.mesh;
  EXPECT_EQ(mesh.triangles.size(), 2 * 64);
  ASSERT_EQ(mesh.positions.size(), 81);
  for (size_t i = 0; i < 81; ++i)
    EXPECT_NEAR(mesh.positions[i].x, 1.5 * mesh.uv_sets[0][i].x, 1e-6);
}

TEST(ClothProxy, SaysWhyItCannotBePinned) {
  const auto error_with = [](sim::Pin pin, double width) {
    ClothScene scene(upright_sheet(5, 5), {pin});
    scene.garment.pin_width = width;
    return error_of([&] { return scene.made(); });
  };
  EXPECT_THAT(error_with(sim::Pin::skin, 0),
              testing::HasSubstr("no vertex of the cloth is pinned"));
  EXPECT_THAT(error_with(sim::Pin::paint, 0), testing::HasSubstr("no set 0 of vertex colours"));
  EXPECT_THAT(error_with(sim::Pin::top, 5),
              testing::HasSubstr("every vertex of the cloth is pinned"));
}

TEST(ClothProxy, ClothThatStartsInsideTheBodyIsPushedOutWithANote) {
  ClothScene scene(upright_sheet(21, 21, {1, 1}), {sim::Pin::top});
  const Box3 crate({0.2, 0, -0.5}, {0.8, 1.3, 0.08});
  scene.parts.push_back({"crate", samples::box(crate.min, crate.max)});
  const sim::ClothTake take = scene.play(1);
  EXPECT_TRUE(
      std::ranges::none_of(take.frames[0], [&](const Vec3& p) { return crate.intersects(p); }));
  EXPECT_EQ(std::ranges::count(scene.notes.all, "starts_inside", &Note::code), 1);
}

}  // namespace
}  // namespace vatbake::test
