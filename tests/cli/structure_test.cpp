// Buildings that bear load, and the ways to bring them down.
#include "bake/verify/load.h"
#include "tests/support/baked.h"
#include "tests/support/scenes.h"

namespace vatbake::test {
namespace {

using samples::box;
using testing::Contains;
using testing::HasSubstr;
using testing::Not;

struct Bearing : Baking {
  static std::string sample(const std::string& name) {
    return "'" + source_file("samples/" + name + "/" + name + ".glb").string() + "' ";
  }

  [[nodiscard]] std::vector<std::string> names() const {
    return bake::load_sound_bake(scratch / "out").bake->manifest.piece_names;
  }

  /// How far the pieces with that stem end below where they began, at most.
  [[nodiscard]] double drop_of(const Motion& motion, std::string_view stem) const {
    const std::vector<std::string> all = names();
    double drop = 0;
    for (size_t i = 0; i < all.size(); ++i) {
      if (all[i].starts_with(stem))
        drop = std::max<double>(drop, -motion.at(i, motion.frames - 1).offset.y);
    }
    return drop;
  }

  std::string warning(const std::string& arguments, std::string_view code) {
    const nlohmann::json report = run("collapse -o out " + arguments);
    for (const auto& note : report["notes"]) {
      if (note["code"] == code) return note["message"];
    }
    return "none";
  }
};

size_t moved_count(const Motion& motion, double distance) {
  size_t count = 0;
  for (size_t i = 0; i < motion.pivots.size(); ++i)
    count += motion.at(i, motion.frames - 1).offset.length() > distance ? 1 : 0;
  return count;
}

TEST_F(Bearing, EveryIntactModelStandsExactlyStill) {
  std::vector<io::Path> models = corpus_buildings();
  if (models.empty()) std::puts("There is no corpus, so only the samples are tried.");
  for (const char* name : {"watchtower/watchtower.glb", "bridge/bridge.glb", "gate/gate.glb"})
    models.push_back(source_file("samples") / name);
  for (const io::Path& model : models) {
    for (const std::string_view more :
         {"", "--made-of auto --hollow auto --set structure.strength=1"}) {
      const Motion motion = motion_of(fmt::format(
          "collapse '{}' --name a --structure --sweep none --frames 10 {}", model.string(), more));
      EXPECT_THAT(motion.placements, testing::Each(Placement())) << model << more;
    }
  }
}

TEST_F(Bearing, ADeckOnThreePiersFallsWhenTwoAreRemoved) {
  std::vector<Part> parts{{"deck", box({-8, 4, -1}, {8, 4.6, 1})}};
  for (const int x : {-7, 0, 7})
    parts.push_back(
        {fmt::format("pier{}", "ABC"[x / 7 + 1]), box({x - 0.6, 0, -1}, {x + 0.6, 4, 1})});
  scratch.write("deck.glb", glb_of(parts));
  const std::string job = "collapse deck.glb --pieces 60 --structure --sweep none --floor ground ";
  EXPECT_EQ(
      drop_of(motion_of(job + "--remove pierA@0.2 --remove pierB@0.2 --set structure.strength=1e4"),
              "deck"),
      0);
  const Motion motion = motion_of(job + "--remove pierA@0.2 --remove pierB@0.2");
  EXPECT_GT(drop_of(motion, "deck"), 3);
  for (size_t i = 0; i < motion.pivots.size(); ++i) {
    EXPECT_EQ(motion.at(i, 6), Placement());
    if (names()[i].starts_with("pierA")) {
      EXPECT_EQ(motion.at(i, motion.frames - 1).scale, 0);
    }
  }
}

TEST_F(Bearing, TheBridgeFailsWithoutItsPierWhereSupportAloneWouldHangInTheAir) {
  const std::string job = "collapse " + sample("bridge") +
                          "--sweep none --pin 'bank_*' --floor ground --remove pier@0.2 ";
  EXPECT_EQ(drop_of(motion_of(job + "--support"), "parapet"), 0);
  EXPECT_GT(drop_of(motion_of(job + "--structure"), "parapet"), 2);
}

TEST_F(Bearing, WoodHangsForAMomentWhereStoneSnaps) {
  std::vector<Part> parts{{"wall", box({-1, 0, 0}, {0, 21, 0.5})},
                          {"prop", box({5, 0, 0}, {6, 20, 0.5})}};
  for (int i = 0; i < 6; ++i)
    parts.push_back({fmt::format("beam_{}", i), box({1.0 * i, 20, 0}, {i + 1.0, 20.5, 0.5})});
  scratch.write("beam.glb", glb_of(parts));
  const auto root_drop = [&](const std::string& kind) {
    const Motion motion = motion_of(
        "collapse beam.glb --split nodes --pin wall --structure --sweep none --set "
        "structure.strength=1.5 "
        R"(--set 'remove={names="prop",how="vanish"}' --made-of )" +
        kind);
    EXPECT_GT(drop_of(motion, "beam"), 10) << kind;
    return -motion.at(4, 20).offset.y;
  };
  EXPECT_LT(root_drop("wood"), 0.9 * root_drop("stone"));
}

TEST_F(Bearing, TheBytesAreTheSameOnAnyNumberOfThreads) {
  const std::string job =
      "collapse " + sample("watchtower") + "--preset topple --pieces 300 --frames 50 ";
  run(job + "-o one --threads 1");
  run(job + "-o three --threads 3");
  EXPECT_EQ(snapshot(scratch / "one"), snapshot(scratch / "three"));
}

TEST_F(Bearing, BricksThatABlastFreesDoNotJamInTheWall) {
  const Motion motion =
      motion_of("collapse " + sample("wall") +
                "--exclude ball --frames 60 --sweep none --support --gravity-scale 1 "
                "--floor ground --debris settle --set "
                "'blast={time=0.15,position=[0,1.7,-0.6],radius=1.05,speed=7,falloff=0}'");
  EXPECT_GT(moved_count(motion, 1), 0.8 * static_cast<double>(moved_count(motion, 0)));
  EXPECT_GE(moved_count(motion, 1), 10);
}

TEST_F(Bearing, AnAimedBlastReachesOnlyItsConeAndThrowsThatWay) {
  scratch.write("wall.glb", glb_of(blocks(9, 9, 1)));
  const Motion motion = motion_of(
      "collapse wall.glb --sweep none --gravity-scale 0 --frames 20 "
      "--set 'blast={position=[0,4.5,-3],radius=20,speed=7,direction=[0,0,1],cone=30}'");
  for (size_t i = 0; i < motion.pivots.size(); ++i) {
    const bool is_in_cone =
        (motion.pivots[i] - Vec3(0, 4.5, -3)).normalized().z > std::cos(30 * degree);
    EXPECT_EQ(Vec3(motion.at(i, 19).offset).normalized().z > 0.9, is_in_cone) << i;
  }
}

TEST_F(Bearing, AProjectileArrivesOnTimeMakesAHoleAndCanBeBaked) {
  scratch.write("wall.glb", glb_of(blocks(9, 9, 1, 0.4)));
  for (const std::string more : {"", "--structure --set structure.strength=20"}) {
    const Motion motion = motion_of(
        "collapse wall.glb --sweep none --floor ground --frames 60 "
        "--set 'projectile={target=[0,2,0.6],size=0.7,speed=20,time=1,bake=true}' " +
        more);
    ASSERT_EQ(names().back(), "projectile_0");
    EXPECT_EQ(motion.at(81, 0).scale, 0);
    EXPECT_THAT(center_at(motion, 81, 30), IsNear(Vec3(0, 2, 0.6), 0.2));
    EXPECT_LT(center_at(motion, 81, 59).z, -1);
    EXPECT_THAT(moved_count(motion, 0.5), testing::AllOf(testing::Ge(3), testing::Le(50))) << more;
    EXPECT_EQ(scratch.run("verify out").code, 0);
  }
}

TEST_F(Bearing, CollidersFromOtherFilesAreBakedWithTheirOwnMaterials) {
  scratch.write("wall.glb", glb_of(blocks(3, 3, 1), {{{"stone"}}}));
  scratch.write("cart.glb",
                glb_of({{"cart", box({3, 0, 0}, {4, 1, 1})}}, {{{"stone", {0, 1, 0, 1}}}}));
  run(R"(collapse wall.glb -o out --set 'colliders={files=["cart.glb"],bake=true}')");
  const bake::Bake bake = *bake::load_sound_bake(scratch / "out").bake;
  EXPECT_EQ(bake.manifest.piece_names.back(), "cart");
  const Material& material = bake.palette.materials[bake.mesh.triangles.back().material];
  EXPECT_EQ(material.base_color, Vec4f(0, 1, 0, 1));
  EXPECT_NE(material.name, "stone");
}

TEST_F(Bearing, ABakeInWhichNothingHappensSaysWhy) {
  scratch.write("wall.glb", glb_of(blocks(3, 3, 1)));
  const std::string still = "wall.glb --sweep none --floor ground ";
  EXPECT_THAT(warning(still, "nothing_freed"), HasSubstr("no sweep, blast"));
  EXPECT_THAT(warning(still + "--structure", "nothing_freed"), HasSubstr("structure stands"));
  EXPECT_THAT(warning(still + "--set 'blast={position=[0,0.5,10],radius=2}'", "nothing_freed"),
              HasSubstr("is 10 m from it"));
  EXPECT_THAT(warning(still + "--set blast={time=9}", "nothing_freed"), HasSubstr("sooner"));
  EXPECT_THAT(warning(still + "--remove block_0", "unreached_pieces"), HasSubstr("structure"));
  EXPECT_THAT(warning("wall.glb --sweep all --kick 0 --floor ground", "nothing_moves"),
              HasSubstr("rests on the ground"));
  const std::string advice = warning(still + "--frames 10 --set blast={speed=9}", "still_moving");
  EXPECT_THAT(advice, testing::AllOf(HasSubstr("--frames"), Not(HasSubstr("sweep"))));
  EXPECT_THAT(codes_in(run("collapse wall.glb -o out")), Not(Contains("nothing_moves")));
}

}  // namespace
}  // namespace vatbake::test
