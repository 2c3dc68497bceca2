#include <gtest/gtest.h>
#include <hwy/targets.h>

#include "sim/core/parallel.h"
#include "tests/support/cloth.h"

namespace vatbake::test {
namespace {

ClothScene windy_flag(uint32_t columns = 31, uint32_t rows = 21) {
  ClothScene scene(upright_sheet(columns, rows), {sim::Pin::left});
  scene.physics.wind_speed = 7;
  return scene;
}

TEST(ClothMotion, AFlagFliesAndFluttersWithoutStretching) {
  ClothScene scene = windy_flag();
  const sim::ClothTake take = scene.play(60);
  Box3 corner;
  for (const std::vector<Vec3>& frame : take.frames) {
    EXPECT_LT(edge_stretch(scene.parts[0].mesh, frame), 0.02);
    EXPECT_EQ(frame[0], Vec3(0, 2, 0));
    corner.extendBy(frame.back());
  }
  EXPECT_GT(corner.center().x, 0.9);
  EXPECT_GT(corner.size().z, 0.15);
  EXPECT_GT(take.report.stretch, 0);
  EXPECT_LT(take.report.stretch, 0.02);
}

TEST(ClothMotion, RoundedFoldsInAFineMeshAreNotAFailedSolve) {
  ClothScene scene = windy_flag(90, 60);
  scene.garment.proxy_points = 500;
  const sim::ClothTake take = scene.play(30);
  double visible = 0;
  for (const std::vector<Vec3>& frame : take.frames)
    visible = std::max(visible, edge_stretch(scene.parts[0].mesh, frame));
  EXPECT_LT(take.report.stretch, 0.02);
  EXPECT_GT(visible, 0.02);
}

TEST(ClothMotion, ALoopClosesInPlaceAndSpeed) {
  ClothScene scene = windy_flag();
  // With a wind of its own, the loop is not turned to start at its calmest frame.
  scene.physics.winds = {{.speed = sim::constant(1)}};
  const sim::ClothTake take = scene.play(45, true);
  std::vector<double> steps(45);
  std::vector<double> swerves(45);
  for (size_t frame = 0; frame < 45; ++frame) {
    EXPECT_LT(edge_stretch(scene.parts[0].mesh, take.frames[frame]), 0.02);
    for (size_t i = 0; i < take.frames[0].size(); ++i) {
      const Vec3 in = take.frames[frame][i] - take.frames[(frame + 44) % 45][i];
      const Vec3 out = take.frames[(frame + 1) % 45][i] - take.frames[frame][i];
      steps[frame] += in.length2();
      swerves[frame] += (out - in).length2();
    }
  }
  EXPECT_LE(steps[0], *std::max_element(steps.begin() + 1, steps.end()));
  EXPECT_LE(std::max(swerves[0], swerves[44]),
            *std::max_element(swerves.begin() + 1, swerves.end() - 1));
}

TEST(ClothMotion, IsTheSameOnAnyNumberOfThreadsAndAnyVectorPath) {
  const auto simulate = [](int threads) {
    ClothScene scene = windy_flag(67, 46);  // enough for two blocks
    scene.physics.preroll = 0.06;
    sim::ClothTake take;
    with_threads(threads, [&] { take = scene.play(3); });
    return take.frames;
  };
  const std::vector<std::vector<Vec3>> expected = simulate(1);
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    EXPECT_TRUE(simulate(2) == expected) << hwy::TargetName(target);
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST(ClothMotion, DrapesOverATableAndStaysAboveTheGround) {
  ClothScene scene(
      samples::grid(30, 30, [](const Vec2& uv) { return Vec3(2 * uv.x - 1, 0.7, 2 * uv.y - 1); }),
      {sim::Pin::none});
  scene.parts.push_back({"table", samples::box({-0.4, 0, -0.4}, {0.4, 0.5, 0.4})});
  const sim::ClothTake take = scene.play(60);
  const Box3 table({-0.4, -9, -0.4}, {0.4, 0.5, 0.4});
  for (const std::vector<Vec3>& frame : take.frames) {
    EXPECT_TRUE(
        std::ranges::none_of(frame, [&](const Vec3& p) { return p.y < 0 || table.intersects(p); }));
  }
  EXPECT_LT(bounds_of(take.frames.back()).min.y, 0.1);
  EXPECT_NEAR(take.frames.back()[15 * 30 + 15].y, 0.55, 0.05);
}

TEST(ClothMotion, OneSheetLandsOnAnotherUnlessSelfCollisionIsOff) {
  for (const bool collides : {true, false}) {
    Mesh both = samples::grid(20, 20, [](const Vec2& uv) { return Vec3(uv.x, 1, uv.y); });
    append(both, samples::grid(8, 8, [](const Vec2& uv) {
             return Vec3(0.3 + 0.37 * uv.x, 1.2, 0.3 + 0.37 * uv.y);
           }));
    // The paint holds the whole border of the lower sheet.
    both.color_sets = {{}};
    for (const Vec3& p : both.positions)
      both.color_sets[0].emplace_back(
          std::max(std::abs(p.x - 0.5), std::abs(p.z - 0.5)) > 0.49 ? 1.0F : 0.0F);
    ClothScene scene(both, {sim::Pin::paint});
    scene.physics.collides_with_itself = collides;
    const std::vector<Vec3> last = scene.play(1).frames[0];
    EXPECT_EQ(bounds_of(std::span(last).subspan(400)).min.y > 0.9, collides);
  }
}

TEST(ClothMotion, PaintLimitsHowFarAVertexGoes) {
  ClothScene scene = windy_flag();
  Mesh& mesh = scene.parts[0].mesh;
  mesh.color_sets = {{}};
  for (const Vec2f& uv : mesh.uv_sets[0]) mesh.color_sets[0].emplace_back(0, uv.x, 0, 1);
  scene.garment = {.max_distance = 0.1, .distance_channel = sim::PaintChannel::green};
  scene.physics.wind_direction = {1, 0, 1};
  double farthest = 0;
  for (const std::vector<Vec3>& frame : scene.play(20).frames) {
    for (size_t i = 0; i < frame.size(); ++i) {
      farthest = std::max(farthest, (frame[i] - mesh.positions[i]).length());
      ASSERT_LE((frame[i] - mesh.positions[i]).length(), 0.1 * mesh.uv_sets[0][i].x + 1e-3);
    }
  }
  EXPECT_GT(farthest, 0.09);
  EXPECT_TRUE(scene.made().visible.mesh.color_sets.empty());
}

}  // namespace
}  // namespace vatbake::test
