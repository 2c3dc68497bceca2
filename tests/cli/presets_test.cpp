// Whole collapses from one word.
#include "bake/verify/load.h"
#include "tests/support/baked.h"
#include "tests/support/scenes.h"

namespace vatbake::test {
namespace {

constexpr std::array preset_names{"crumble", "implode", "topple", "explode", "breach", "shatter"};

struct Presets : Baking {
  // Plain cracks and no chips leave the pieces' motion as it is, and are quicker.
  const std::string plain = " --name a --rough 0 --chips 0 ";

  void SetUp() override {
    scratch.write("tower.glb", glb_of({{"tower", samples::box({-1, 0, -1}, {1, 8, 1})}}));
  }

  /// Of the pieces, by that frame.
  static Vec3 mean_move(const Motion& motion, size_t frame) {
    Vec3 sum(0);
    for (size_t i = 0; i < motion.pivots.size(); ++i) sum += motion.at(i, frame).offset;
    return sum / static_cast<double>(motion.pivots.size());
  }

  /// The most pieces that lean by 15° or more as one.
  static size_t largest_leaning_section(const Motion& motion) {
    size_t most = 0;
    for (size_t frame = 0; frame < motion.frames / 3; ++frame) {
      for (size_t i = 0; i < motion.pivots.size(); i += 5) {
        const Quat turn = motion.at(i, frame).rotation;
        if (angle_between(turn, Quat()) < 15 * degree) continue;
        size_t count = 0;
        for (size_t k = 0; k < motion.pivots.size(); ++k)
          count += angle_between(turn, motion.at(k, frame).rotation) < 0.1 * degree ? 1 : 0;
        most = std::max(most, count);
      }
    }
    return most;
  }

  void expect_felled(const io::Path& model, int toward, int seed) {
    const Motion motion =
        motion_of(fmt::format("collapse '{}' --preset topple --toward {} --seed {} {}",
                              model.string(), toward, seed, plain));
    const Vec3 way = (mean_move(motion, motion.frames - 1) * Vec3(1, 0, 1)).normalized();
    EXPECT_GT(way.dot({std::cos(toward * degree), 0, std::sin(toward * degree)}),
              std::cos(20 * degree))
        << model << toward;
    EXPECT_GT(largest_leaning_section(motion), motion.pivots.size() / 5) << model << toward;
  }
};

TEST_F(Presets, ToppleLeansAsOneAndLandsTheWayThatIsAsked) {
  for (const int toward : {0, 135, 270}) expect_felled(scratch / "tower.glb", toward, 1);
  if (!corpus()) GTEST_SKIP() << "There is no corpus.";
  int turn = 0;
  for (const char* name : {"quaternius_LargeTower.glb", "kaykit_castle.fbx", "kaykit_church.fbx",
                           "quaternius_CommonTree_1.glb"}) {
    for (const int seed : {1, 2}) expect_felled(*corpus() / "buildings" / name, 45 * turn++, seed);
  }
}

TEST_F(Presets, EachLooksTheSameAtAnySizeAndEndsAtRest) {
  for (const std::string name : preset_names) {
    const std::string job = "collapse tower.glb --pieces 80 --preset " + name + plain;
    const Motion small = motion_of(job + "--scale 0.125");
    const Motion large = motion_of(job + "--scale 12.5");
    for (const size_t frame : {10, 20, 30})
      EXPECT_THAT(mean_move(large, frame) / 100, IsNear(mean_move(small, frame), 0.03))
          << name << frame;
    EXPECT_GT(mean_move(small, 30).length(), 0.01) << name;
    EXPECT_THAT(mean_move(large, 119), IsNear(mean_move(large, 118), 0.1)) << name;
  }
}

TEST_F(Presets, ImplodeSinksIntoItsFootprintAndBreachLeavesMostStanding) {
  const Vec3 sunk = mean_move(motion_of("collapse tower.glb --preset implode" + plain), 119);
  EXPECT_LT(sunk.y, -3);
  EXPECT_LT(std::hypot(sunk.x, sunk.z), 1);

  const Motion motion = motion_of("collapse tower.glb --preset breach --toward +x" + plain);
  size_t moved = 0;
  for (size_t i = 0; i < motion.pivots.size(); ++i) {
    if (motion.at(i, 119) == Placement()) continue;
    ++moved;
    EXPECT_THAT(motion.pivots[i], IsNear(Vec3(-1, 2.4, 0), 1.5));
  }
  EXPECT_GT(moved, 10);
}

TEST_F(Presets, AnySettingWinsAndInitPrintsAJobThatBakesTheSame) {
  run("collapse tower.glb -o out --preset explode --floor bowl --pieces 12 --chips 0");
  const bake::Manifest manifest = bake::load_sound_bake(scratch / "out").bake->manifest;
  EXPECT_EQ(manifest.layout.pieces, 12);
  EXPECT_TRUE(manifest.backdrop.bowl);

  for (const std::string name : {"topple", "breach"}) {
    scratch.write("job.toml",
                  scratch.run("init collapse tower.glb --toward 30 --preset " + name).out);
    run("collapse --job job.toml -o printed");
    run("collapse tower.glb -o direct --toward 30 --preset " + name);
    EXPECT_EQ(motion_in("printed").placements, motion_in("direct").placements) << name;
  }
  EXPECT_EQ(scratch.run("collapse tower.glb -o out --toward +x").code, 2);
}

}  // namespace
}  // namespace vatbake::test
