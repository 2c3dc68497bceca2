// Each control of a collapse, by its physical effect on the baked files.
#include "bake/format/hooks.h"
#include "bake/verify/load.h"
#include "io/gltf/writer.h"
#include "tests/support/files.h"
#include "tests/support/scenes.h"

namespace vatbake::test {
namespace {

constexpr double usual_gravity = earth_gravity / 2;

struct Directing : testing::Test {
  Scratch scratch;

  /// `job` is TOML. There is no kick.
  bake::Bake run(const Model& model, const std::string& job) {
    scratch.write("a.glb", io::encode_glb(model));
    scratch.write("a.toml",
                  "input = 'a.glb'\noutput = 'out'\nsplit = 'nodes'\nkick.strength = 0\n" + job);
    const Outcome outcome = scratch.run("collapse --job a.toml");
    EXPECT_EQ(outcome.code, 0) << outcome.err;
    EXPECT_EQ(scratch.run("verify out").code, 0);
    return bake::load_sound_bake(scratch / "out").bake.value();
  }

  bake::Bake run(std::vector<Part> parts, const std::string& job) {
    return run(model_of(std::move(parts), plain_palette()), job);
  }
};

Vec3 offset(const bake::Bake& bake, size_t piece, double frame) {
  return play(bake, piece, frame).offset;
}

Part cube(const std::string& name, const Vec3& low) {
  return {name, samples::box(low, low + Vec3(1))};
}

TEST_F(Directing, WithoutSupportAPieceHangsAndWithItFalls) {
  const std::string base =
      "floor.kind = 'none'\nsweep.sphere = {center = [0, 0.5, 0], radius = 0.4}\n";
  EXPECT_EQ(offset(run(blocks(1, 3, 1), base), 2, 30), Vec3(0));
  EXPECT_NEAR(offset(run(blocks(1, 3, 1), base + "release.support = true"), 2, 30).y,
              -usual_gravity / 2, 0.01);
  EXPECT_EQ(
      offset(run(blocks(1, 3, 1), base + "release.support = true\nsweep.pin = 'block_2'"), 1, 30),
      Vec3(0));
}

TEST_F(Directing, GlueHoldsUntilAnImpactOrItsTime) {
  // The overhanging cube can only stay up if it is glued on.
  const auto drop_of_overhang = [&](double ground, const std::string& glue) {
    const bake::Bake bake =
        run({{"post", samples::box({-2, 0, 0}, {1, 3, 1})}, cube("arm", {1, 2, 0})},
            fmt::format("sweep.direction = 'all'\nfloor = {{kind = 'ground', ground_level = "
                        "{}}}\nglue = {{size = 2, {}}}",
                        ground, glue));
    return std::array{ground - offset(bake, 1, 40).y, ground - offset(bake, 1, 119).y};
  };
  EXPECT_NEAR(drop_of_overhang(-1, "strength = 3.5")[1], 0, 0.02);  // it lands at 3.13 m/s
  EXPECT_NEAR(drop_of_overhang(-1, "strength = 2.8")[1], 2, 0.02);
  EXPECT_THAT(drop_of_overhang(0, "until = 1.5"),
              testing::Pointwise(testing::DoubleNear(0.02), {0.0, 2.0}));
}

TEST_F(Directing, ASphereFreesPiecesAsItGrowsAndJitterOnlyDelays) {
  const std::string base =
      "floor.kind = 'none'\nsweep.sphere = {center = [-4, 0.5, 0], radius = 8, duration = 2}\n";
  const bake::Bake even = run(blocks(8, 1, 1), base);
  const bake::Bake ragged = run(blocks(8, 1, 1), base + "sweep.jitter = 0.5");
  double delays = 0;
  for (size_t i = 0; i < 8; ++i) {
    EXPECT_NEAR(rest_frame_of(even, i), 7.5 * (pivot_of(even, i).x + 4), 1);
    EXPECT_NEAR(rest_frame_of(ragged, i) - rest_frame_of(even, i), 7.5, 8.5);
    delays += rest_frame_of(ragged, i) - rest_frame_of(even, i);
  }
  EXPECT_GT(delays, 20);
}

TEST_F(Directing, OnlyAHardEnoughImpactFreesAPiece) {
  for (const double speed : {2.8, 3.5}) {
    const bake::Bake bake = run(
        {cube("low", {0, 0, 0}), cube("high", {0, 2, 0})},
        fmt::format(
            "floor.kind = 'none'\nsweep.sphere = {{center = [0.5, 2.5, 0.5]}}\nrelease.impact = {}",
            speed));
    EXPECT_EQ(offset(bake, 0, 60).y < -1, speed < std::sqrt(2 * usual_gravity));
  }
}

TEST_F(Directing, ABlastFallsOffAndWindCarriesAtItsSpeed) {
  const std::string weightless =
      "floor.kind = 'none'\nphysics.gravity_scale = 0\nsweep.direction = 'none'\n"
      "blast = {time = 1, position = [0.5, 0.5, 0.5], speed = 8, radius = 4}\n";
  const std::vector parts{cube("near", {1, 0, 0}), cube("far", {0, 0, 3}),
                          cube("safe", {-5, 0, 0})};
  const bake::Bake still = run(parts, weightless);
  EXPECT_THAT(offset(still, 0, 60), IsNear(Vec3(6, 0, 0), 1e-3));
  EXPECT_THAT(offset(still, 1, 60), IsNear(Vec3(0, 0, 2), 1e-3));
  EXPECT_EQ(offset(still, 2, 119), Vec3(0));
  const bake::Bake windy = run(parts, weightless + "air = {drag = 1, wind = [0, 3, 0]}");
  const double caught = 1 - std::exp(-2);
  EXPECT_THAT(offset(windy, 0, 90), IsNear(Vec3(6 * caught, 3 * (2 - caught), 0), 0.07));
}

TEST_F(Directing, DensityAndBounceAreSetByName) {
  const bake::Bake bake =
      run({cube("light", {1, 0, 0}), cube("heavy", {3, 0, 0})},
          "floor.kind = 'none'\nphysics.gravity_scale = 0\nsweep.direction = 'all'\n"
          "blast = {position = [0.5, 0.5, 0.5], speed = 4, radius = 2}\npiece = {names = 'heavy', "
          "density = 3, bounce = 1}");
  // An elastic hit at 2 m/s on three times the mass sends both off at 1 m/s.
  EXPECT_NEAR(offset(bake, 0, 90).x - offset(bake, 0, 60).x, -1, 0.05);
  EXPECT_NEAR(offset(bake, 1, 90).x - offset(bake, 1, 60).x, 1, 0.05);
}

TEST_F(Directing, CollidersCatchAndPush) {
  scratch.write("shelf.glb", glb_of({{"shelf", samples::box({-9, -2, -3}, {9, -1, 3})}}));
  Model model = model_of({cube("box", Vec3(0)), {"ram", samples::box({-3, -1, -1}, {-2, 2, 2})}},
                         plain_palette());
  model.clips = {
      {"push", {{1, Property::move, Interpolation::linear, {1, 3}, {0, 0, 0, 4, 0, 0}}}}};
  const bake::Bake bake = run(model,
                              "sweep.direction = 'all'\nfloor.kind = 'none'\ncolliders = {nodes = "
                              "'ram', files = 'shelf.glb'}");
  EXPECT_EQ(bake.manifest.layout.pieces, 1);
  EXPECT_THAT(offset(bake, 0, 90), IsNear(Vec3(2, -1, 0), 0.03));
}

TEST_F(Directing, FitEndsWithTheClipAndTrimDropsTheStillFrames) {
  const std::string drop =
      "sweep.direction = 'all'\nfloor = {kind = 'ground', ground_level = -2}\n";
  const double landing = 30 * std::sqrt(4 / usual_gravity);
  EXPECT_NEAR(run(blocks(1, 1, 1), drop + "ending.trim = true").manifest.layout.frames, landing + 2,
              2);
  for (const int frames : {12, 100}) {
    const bake::Bake bake =
        run(blocks(1, 1, 1), drop + fmt::format("ending.fit = true\nframes = {}", frames));
    EXPECT_NEAR(offset(bake, 0, frames - 1).y, -2, 0.01);
    EXPECT_GT(offset(bake, 0, 0.7 * (frames - 1)).y, -1.9);
  }
}

TEST_F(Directing, DebrisSettlesSinksOrShrinks) {
  const std::string pile = "sweep.direction = 'all'\nfloor.kind = 'ground'\n";
  EXPECT_LT(
      bounds_of(posed_mesh(run(blocks(2, 2, 1), pile + "ending.debris = 'sink'"), 119).positions)
          .max.y,
      0);
  EXPECT_EQ(play(run(blocks(2, 2, 1), pile + "ending.debris = 'shrink'"), 3, 119).scale, 0);
  const bake::Bake falling = run(
      blocks(1, 1, 1), "sweep.direction = 'all'\nfloor.kind = 'none'\nending.debris = 'settle'");
  EXPECT_LT((offset(falling, 0, 119) - offset(falling, 0, 118)).length(), 0.02);
}

TEST_F(Directing, EventsTellWhenAndWhereAndSocketsRide) {
  Model model = model_of({cube("a", Vec3(0)), cube("b", {3, 2, 0})}, plain_palette());
  model.nodes.push_back({.name = "SOCKET_fire", .local = compose({3.5, 3.1, 0.5})});
  const bake::Bake bake =
      run(model, "sweep.direction = 'all'\nfloor.kind = 'ground'\nevents.count = 3");
  ASSERT_EQ(bake.events.size(), 3);
  EXPECT_EQ(bake.events[2].kind, EventKind::impact);
  EXPECT_NEAR(bake.events[2].time, std::sqrt(4 / usual_gravity), 0.03);
  EXPECT_THAT(bake.events[2].position, IsNear(Vec3(3.5, 0, 0.5), 0.75));
  EXPECT_THAT(socket_at(bake, bake.manifest.sockets.at(0), 119).move,
              IsNear(Vec3(3.5, 1.1, 0.5), 0.02));
}

TEST_F(Directing, HiddenPiecesMayPassThroughEachOther) {
  for (const bool skips : {false, true}) {
    const bake::Bake bake =
        run(blocks(1, 2, 1),
            fmt::format("sweep.direction = 'all'\nbowl.drop = 3\nphysics.skip_hidden = {}", skips));
    EXPECT_NEAR(offset(bake, 0, 119).y - offset(bake, 1, 119).y, skips ? 1 : 0, 0.05);
  }
}

}  // namespace
}  // namespace vatbake::test
