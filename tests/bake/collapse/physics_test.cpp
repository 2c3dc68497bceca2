// The collapse as a job sets it up, against what physics says must happen.
#include <hwy/targets.h>

#include "bake/collapse/job.h"
#include "sim/core/parallel.h"
#include "tests/support/scenes.h"

namespace vatbake::test {
namespace {

using bake::CollapseJob;
using sim::FloorKind;

constexpr double gravity = earth_gravity / 2;

struct Take {
  std::vector<Part> pieces;
  Notes notes;
  sim::Outcome outcome;
  const Motion& motion = outcome.motion;

  Take(std::vector<Part> parts, const CollapseJob& job, const bake::Scenery& scenery = {})
      : pieces(std::move(parts)) {
    const std::vector<Body> bodies = sim::make_bodies(pieces, job.collision, notes);
    const sim::Building building{bodies, names_of(pieces),
                                 std::vector<sim::Substance>(pieces.size()), bounds_of(pieces),
                                 scenery.colliders};
    outcome = simulate(building, job.motion, {job.seed}, notes, no_progress);
    outcome = bake::finish_collapse(outcome, bodies, {}, scenery, job.motion, job.ending, notes);
  }

  [[nodiscard]] sim::Ground ground() const {
    return *ground_of(FloorKind::ground, outcome.backdrop);
  }

  [[nodiscard]] std::vector<Vec3> vertices(size_t frame) const {
    std::vector<Vec3> all;
    for (size_t i = 0; i < pieces.size(); ++i) {
      for (const Vec3& point : distinct(pieces[i].mesh.positions))
        all.push_back(place(point, motion.pivots[i], motion.at(i, frame)));
    }
    return all;
  }

  [[nodiscard]] Box3 bounds(size_t frame) const { return bounds_of(vertices(frame)); }
  [[nodiscard]] Vec3 last_offset(size_t piece) const {
    return motion.at(piece, motion.frames - 1).offset;
  }

  [[nodiscard]] double farthest_move(size_t from, size_t to) const {
    const std::vector<Vec3> before = vertices(from);
    const std::vector<Vec3> after = vertices(to);
    double farthest = 0;
    for (size_t i = 0; i < before.size(); ++i)
      farthest = std::max(farthest, (after[i] - before[i]).length());
    return farthest;
  }
};

sim::SweepSettings& sweep_of(CollapseJob& job) {
  return job.motion.force<sim::SweepSettings>();
}

CollapseJob plain_drop(FloorKind floor, size_t frames = 60) {
  CollapseJob job;
  job.motion.frames = frames;
  job.motion.floor.kind = floor;
  sweep_of(job).direction = sim::SweepDirection::all;
  sweep_of(job).kick.strength = 0;
  return job;
}

TEST(Collapse, FreePieceFallsHalfGTSquared) {
  for (const double fps : {24, 30, 120}) {
    CollapseJob job = plain_drop(FloorKind::none);
    job.motion.fps = fps;
    const Take take(blocks(1, 1, 1), job);
    for (const size_t frame : {1, 10, 59}) {
      const double drop = gravity * std::pow(static_cast<double>(frame) / fps, 2) / 2;
      EXPECT_THAT(take.motion.at(0, frame).offset, IsNear(Vec3(0, -drop, 0), 0.001 * drop));
    }
  }
}

TEST(Collapse, ShapedCollidersStopAPieceAtTheirSurface) {
  const Vec3 middle(0, -2, 0);
  const std::vector<std::pair<sim::Collider, double>> tops{
      {{.position = middle, .radius = 1}, -1},
      {{.kind = sim::ShapeKind::capsule,
        .position = middle - Vec3(3, 0, 0),
        .end = middle + Vec3(3, 0, 0),
        .radius = 0.5},
       -1.5},
      {{.kind = sim::ShapeKind::plane, .position = middle}, -2}};
  for (const auto& [shape, top] : tops) {
    Notes notes;
    const bake::Scenery scenery =
        bake::make_scenery({model_of(blocks(1, 1, 1), plain_palette())}, {},
                           {.collider_shapes = {shape}}, 30, std::nullopt, notes);
    const Take take(blocks(1, 1, 1), plain_drop(FloorKind::none, 32), scenery);
    EXPECT_NEAR(take.last_offset(0).y, top, 0.03);  // in free fall it would be at -2.6
  }
}

TEST(Collapse, APieceTakesUpAWindFromWhenItStarts) {
  CollapseJob job = plain_drop(FloorKind::none, 61);
  job.motion.force<sim::AirSettings>() = {
      .drag = 2,
      .winds = {{.speed = sim::constant(4), .direction = {0, 0, 1}, .gusts = 0, .start = 1}}};
  const Take take(blocks(1, 1, 1), job);
  EXPECT_EQ(take.motion.at(0, 29).offset.z, 0);
  // z = w (t − (1 − exp(−k t)) / k), one second in.
  EXPECT_NEAR(take.last_offset(0).z, 4 * (1 - (1 - std::exp(-2)) / 2), 0.04);
}

TEST(Collapse, DebrisFallsThroughAnArchway) {
  const Mesh arch = merged({{"", samples::box({-2, 0, -1}, {-1, 3, 1})},
                            {"", samples::box({1, 0, -1}, {2, 3, 1})},
                            {"", samples::box({-2, 3, -1}, {2, 4, 1})}});
  const std::vector<Part> parts{
      {"arch",
       transformed(arch, compose({0, 1, 0}, axis_angle({1, 0, 0}, pi / 2)))},  // on its back
      {"stone", samples::box({-0.7, 3, 1}, {0.7, 4, 2.4})}};
  CollapseJob job = plain_drop(FloorKind::ground);
  job.motion.pin = {"arch"};
  EXPECT_NEAR(Take(parts, job).last_offset(1).y, -3, 0.02);
  job.collision.max_hulls = 1;
  EXPECT_NEAR(Take(parts, job).last_offset(1).y, -1, 0.02);
}

TEST(Collapse, TouchingAndOverlappingPiecesStayPutWithNoGravity) {
  CollapseJob job = plain_drop(FloorKind::bowl);
  job.motion.physics.gravity_scale = 0;
  EXPECT_LT(Take(voronoi_block({3, 6, 3}, 100, 1), job).farthest_move(0, 59), 1e-4);
  for (const double swell : {1.05, 1.8}) {
    std::vector<Part> parts = voronoi_block({3, 3, 3}, 30, 2);
    for (Part& part : parts) {
      const Vec3 middle = bounds_of(part.mesh.positions).center();
      part.mesh = transformed(part.mesh, compose(-middle) * compose(middle, {}, Vec3(swell)));
    }
    EXPECT_LT(Take(parts, job).farthest_move(0, 59), 1e-3) << swell;
  }
}

TEST(Collapse, PiecesThatStartInsideEachOtherCollideOnceTheyHaveParted) {
  CollapseJob job = plain_drop(FloorKind::ground, 150);
  job.motion.pin = {"slab"};
  job.motion.floor.ground_level = -1.5;
  job.motion.physics.bounce = 0.95;
  const Take take({{"slab", samples::box({-3, 0, -3}, {3, 3, 3})},
                   {"cube", samples::box({-0.5, 2, -0.5}, {0.5, 3, 0.5})}},
                  job);
  EXPECT_LT(take.motion.at(1, 35).offset.y, -3.1);  // it fell right through
  for (size_t frame = 36; frame < 150; ++frame)
    EXPECT_LT(take.motion.at(1, frame).offset.y, -2.95) << frame;
}

TEST(Collapse, HeldPiecesCarryFreedOnesAndDoNotMove) {
  CollapseJob job = plain_drop(FloorKind::none);
  job.motion.pin = {"block_0"};
  const Take take(blocks(1, 5, 1), job);
  EXPECT_EQ(take.motion.at(0, 59), Placement());
  EXPECT_LT(take.farthest_move(0, 59), 0.04);
  EXPECT_EQ(note_of(take.notes, "unreached_pieces").count, 0);
  EXPECT_EQ(note_of(take.notes, "lodged_pieces").count, 4);
}

TEST(Collapse, ASleepingPieceFallsWhenItsSupportIsFreed) {
  CollapseJob job = plain_drop(FloorKind::none, 151);
  sweep_of(job).boxes = {{{{0, {0, 1.5, 0}, Vec3(0.5)}}}, {{{4, {0, 0.5, 0}, Vec3(0.5)}}}};
  EXPECT_NEAR(Take(blocks(1, 2, 1), job).last_offset(1).y, -gravity / 2, 0.1);
}

TEST(Collapse, ABlockSlidesDownASlopeAsCoulombSays) {
  const double slope = 30 * degree;
  const std::vector<Part> parts = moved({{"ramp", samples::box({-20, -1, -2}, {2, 0, 2})},
                                         {"block", samples::box(Vec3(0), {1, 0.3, 1})}},
                                        compose(Vec3(0), axis_angle({0, 0, 1}, slope)));
  CollapseJob job = plain_drop(FloorKind::none, 61);
  job.motion.pin = {"ramp"};
  job.motion.physics.friction = 0.3;
  const double slide = gravity * (std::sin(slope) - 0.3 * std::cos(slope)) * 2 * 2 / 2;
  EXPECT_NEAR(Take(parts, job).last_offset(1).length(), slide, 0.03 * slide);
  job.motion.physics.friction = 0.7;  // above tan 30°
  EXPECT_LT(Take(parts, job).last_offset(1).length(), 0.06);
}

TEST(Collapse, ABounceRisesByTheSquareOfItsShare) {
  CollapseJob job = plain_drop(FloorKind::ground, 80);
  job.motion.floor.ground_level = -4;
  job.motion.physics.bounce = 0.5;
  job.motion.physics.substeps = 8;
  const Take take(blocks(1, 1, 1), job);
  double peak = -4;
  for (size_t frame = 42; frame < 80; ++frame)
    peak = std::max<double>(peak, take.motion.at(0, frame).offset.y);
  EXPECT_NEAR(peak + 4, 4 * 0.25, 0.06);
}

TEST(Collapse, DampingGivesATerminalSpeed) {
  CollapseJob job = plain_drop(FloorKind::none, 150);
  job.motion.physics.linear_damping = 0.8;
  const Take take(blocks(1, 1, 1), job);
  const double terminal = gravity / -std::log(1 - 0.8);
  EXPECT_NEAR((take.motion.at(0, 148).offset.y - take.last_offset(0).y) * 30, terminal,
              0.03 * terminal);
}

TEST(Collapse, TheHeavierEndOfASeesawGoesDown) {
  CollapseJob job = plain_drop(FloorKind::none, 25);
  job.motion.pin = {"pivot"};
  // The small weight has twice the arm, and the large one eight times the volume.
  const Take take({{"pivot", samples::box({-0.05, -1, -1}, {0.05, 0, 1})},
                   {"plank", samples::box({-4, 0, -1}, {4, 0.1, 1})},
                   {"large", samples::box({1, 0.1, -0.5}, {2, 1.1, 0.5})},
                   {"small", samples::box({-3.25, 0.1, -0.25}, {-2.75, 0.6, 0.25})}},
                  job);
  EXPECT_LT(take.last_offset(2).y, -0.1);
  EXPECT_GT(take.last_offset(3).y, 0.2);
}

TEST(Collapse, TheDefaultCrumblesFromTheTopWithoutExploding) {
  const Take take(voronoi_block({5, 10, 5}, 300, 1), {});
  std::array<size_t, 2> moved_early{};  // in the lower and the upper half
  size_t moved_by_60 = 0;
  for (size_t i = 0; i < 300; ++i) {
    moved_early[take.motion.pivots[i].y > 5 ? 1 : 0] +=
        take.motion.at(i, 28).offset.length() > 0.5 ? 1 : 0;
    moved_by_60 += take.motion.at(i, 60).offset.length() > 0.5 ? 1 : 0;
  }
  EXPECT_EQ(moved_early[0], 0);
  EXPECT_GT(moved_early[1], 15);
  EXPECT_GE(moved_by_60, 150);
  for (size_t frame = 0; frame < 120; frame += 3) EXPECT_LT(take.bounds(frame).max.y, 11);
}

class AnySize : public testing::TestWithParam<std::tuple<double, double>> {};

TEST_P(AnySize, EndsStillInTheBowlBelowGround) {
  const auto [height, distance] = GetParam();
  const double pace = std::sqrt(height / 4);  // falls take longer by the root of size
  CollapseJob job;
  job.motion.frames = 150;
  job.motion.fps = 8 / pace;
  sweep_of(job).duration = 1.5 * pace;
  const Take take(moved(voronoi_block(Vec3(0.4, 1, 0.4) * height, 40, 3), compose(Vec3(distance))),
                  job);
  for (size_t frame = 0; frame < 150; frame += 2) {
    double lowest = height;
    for (const Vec3& point : take.vertices(frame))
      lowest = std::min(lowest, take.ground().height_above(point));
    EXPECT_GT(lowest, -0.01 * height);
    EXPECT_LT(take.bounds(frame).max.y, distance + 1.1 * height);
  }
  EXPECT_LT(take.bounds(149).max.y, distance);
  EXPECT_LT(take.farthest_move(140, 149), 0.001 * height);
}

INSTANTIATE_TEST_SUITE_P(Collapse, AnySize,
                         testing::Combine(testing::Values(0.2, 4, 200), testing::Values(0, 1000)));

TEST(Collapse, NoPieceLeavesTheBowlHoweverHardItIsThrown) {
  CollapseJob job;
  sweep_of(job).kick.strength = 30;
  job.motion.floor = {.radius = 5, .depth = 4, .drop = 2};
  const Take take(blocks(3, 3, 3, 0.5), job);
  for (size_t frame = 0; frame < 120; ++frame) {
    for (size_t i = 0; i < 27; ++i) {
      EXPECT_GT(
          take.ground().height_above(take.motion.pivots[i] + Vec3(take.motion.at(i, frame).offset)),
          0);
    }
  }
}

TEST(Collapse, SheetsAndCrumbsLandOnTheGround) {
  std::vector<Part> parts = blocks(2, 2, 2);
  samples::add_polygon(parts.emplace_back(Part{"sheet"}).mesh,
                       {{-1, 3, -1}, {-1, 3, 1}, {1, 3, 1}, {1, 3, -1}});
  parts.push_back({"crumb", samples::box({0.3, 2.5, 0.3}, {0.301, 2.501, 0.301})});
  CollapseJob job = plain_drop(FloorKind::ground, 240);
  const Take dropped(parts, job);
  EXPECT_NEAR(dropped.last_offset(8).y, -1, 0.06);  // flat on the blocks, and on the crumb
  EXPECT_NEAR(dropped.last_offset(9).y, -0.5, 0.03);

  // Kicked, the sheet may end up leaning on anything, but it must stop, and above ground.
  sweep_of(job).kick.strength = 1;
  sweep_of(job).direction = sim::SweepDirection::down;
  const Take kicked(parts, job);
  for (size_t frame = 0; frame < 240; ++frame) EXPECT_GT(kicked.bounds(frame).min.y, -0.03);
  EXPECT_LT(kicked.farthest_move(230, 239), 0.01);
}

TEST(Collapse, FoundationsBelowTheGroundAreNotPushedOut) {
  CollapseJob job = plain_drop(FloorKind::ground);
  job.motion.floor.ground_level = 0.7;
  EXPECT_LT(Take(blocks(2, 1, 2), job).farthest_move(0, 59), 0.01);
}

TEST(Collapse, ThreadsAndVectorPathsChangeNothingButTheSeedDoes) {
  const auto simulate = [](int threads, uint64_t seed) {
    CollapseJob job;
    job.motion.frames = 40;
    job.seed = seed;
    std::vector<Placement> placements;
    with_threads(threads, [&] {
      placements = Take(voronoi_block({4, 4, 4}, 150, 1), job).motion.placements;
    });
    return placements;
  };
  const std::vector<Placement> expected = simulate(1, 1);
  EXPECT_FALSE(simulate(1, 2) == expected);
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    EXPECT_TRUE(simulate(2, 1) == expected) << hwy::TargetName(target);
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST(Collapse, WarnsOfPiecesNeverReachedAndOfDebrisStillInSight) {
  CollapseJob job = plain_drop(FloorKind::bowl, 10);
  sweep_of(job).boxes = {{{{0, {-1, 1, 0}, {1, 2, 1}}}}};
  const Take take(blocks(3, 2, 1), job);
  EXPECT_EQ(note_of(take.notes, "unreached_pieces").count, 4);
  EXPECT_EQ(note_of(take.notes, "above_ground").count, 2);
  EXPECT_THAT(note_of(take.notes, "above_ground").message, testing::HasSubstr("--frames"));
}

}  // namespace
}  // namespace vatbake::test
