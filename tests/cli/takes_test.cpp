// Keeping a take: what may not change its motion, locking it, and changing single pieces.
#include "bake/collapse/job.h"
#include "bake/verify/load.h"
#include "io/image/picture.h"
#include "sim/core/names.h"
#include "sim/fracture/hulls/bodies.h"
#include "sim/rigid/gauge.h"
#include "tests/support/baked.h"
#include "tests/support/scenes.h"

namespace vatbake::test {
namespace {

using samples::box;
using testing::Contains;
using testing::HasSubstr;

struct Takes : Baking {
  std::string job =
      "collapse hut.glb --name a --pieces 30 --floor ground --gravity-scale 1 --debris settle "
      "--frames 90 --set sweep.duration=0.6 ";

  void SetUp() override {
    scratch.write("hut.glb", glb_of({{"hut", box({-1.5, 0, -1}, {1.5, 5, 1})}}, {{{"plaster"}}}));
  }

  /// False if there is no corpus.
  bool use_church() {
    if (!corpus()) return false;
    job = fmt::format(
        "collapse '{}' --name a --scale 8 --pieces 80 --hollow 0.5 --set sweep.duration=0.8 "
        "--gravity-scale 1 --floor ground --debris settle --set 'inside.color=[0.25,0.25,0.25]' ",
        (*corpus() / "buildings/kaykit_church.fbx").string());
    return true;
  }

  Motion approve(const std::string& more = "") {
    run(job + more + " -o take");
    return motion_in("take");
  }

  [[nodiscard]] std::vector<std::string> names() const {
    return bake::load_sound_bake(scratch / "take").bake->manifest.piece_names;
  }

  /// The piece that ends farthest out.
  static size_t outlier(const Motion& motion) {
    size_t best = 0;
    const auto reach = [&](size_t i) {
      return (center_at(motion, i, motion.frames - 1) * Vec3(1, 0, 1)).length();
    };
    for (size_t i = 0; i < motion.pivots.size(); ++i) best = reach(i) > reach(best) ? i : best;
    return best;
  }

  static std::vector<size_t> changed(const Motion& a, const Motion& b) {
    std::vector<size_t> pieces;
    for (size_t i = 0; i < a.pivots.size(); ++i) {
      size_t frame = 0;
      while (frame < a.frames && a.at(i, frame) == b.at(i, frame)) ++frame;
      if (frame < a.frames) pieces.push_back(i);
    }
    return pieces;
  }

  double lowest_point(const io::Path& folder, size_t piece, size_t frame) {
    const bake::Bake bake = *bake::load_sound_bake(scratch / folder).bake;
    const Mesh posed = posed_mesh(bake, frame);
    double lowest = std::numeric_limits<double>::infinity();
    for (size_t i = 0; i < posed.positions.size(); ++i) {
      if (bake::piece_of(bake.mesh.uv_sets[1][i]).value() == piece)
        lowest = std::min(lowest, Vec3(posed.positions[i]).y);
    }
    return lowest;
  }

  /// The deepest that any two pieces are in each other, in any frame.
  double deepest_overlap(const io::Path& folder) {
    const bake::Bake bake = *bake::load_sound_bake(scratch / folder).bake;
    std::vector<Part> parts(bake.manifest.layout.pieces);
    for (const Triangle& triangle : bake.mesh.triangles)
      parts[bake::piece_of(bake.mesh.uv_sets[1][triangle.corners[0]]).value()]
          .mesh.triangles.push_back(triangle);
    for (Part& part : parts) part.mesh = with_triangles(bake.mesh, part.mesh.triangles);
    Notes notes;
    const std::vector<Body> bodies = sim::make_bodies(parts, {}, notes);
    const sim::Gauge gauge(bodies);
    const Motion motion = motion_in(folder);
    double deepest = 0;
    for (size_t frame = 0; frame < motion.frames; frame += 7) {
      for (size_t a = 0; a < bodies.size(); ++a) {
        for (size_t b = 0; b < a; ++b) {
          if (const auto gap = gauge.gap(a, motion.at(a, frame), b, motion.at(b, frame), 0))
            deepest = std::max(deepest, -gap->distance);
        }
      }
    }
    return deepest;
  }

  void expect_redone_alone() {
    const Motion take = approve();
    const size_t piece = outlier(take);
    const nlohmann::json report = run(job + "--lock take -o out --redo " + names()[piece]);
    std::string also;
    for (const auto& note : report["notes"])
      also += note["code"] == "redone_too" ? note["message"] : "";
    const std::vector<size_t> others = changed(take, motion_in("out"));
    EXPECT_THAT(others, Contains(piece));
    EXPECT_LE(others.size(), 3);
    for (const size_t other : others) {
      EXPECT_TRUE(other == piece || also.find('"' + names()[other] + '"') != std::string::npos)
          << other;
    }
    EXPECT_LE(deepest_overlap("out"), deepest_overlap("take"));
  }
};

TEST_F(Takes, NoSettingOfLooksOrPackingChangesTheMotion) {
  scratch.write("grain.png", io::encode_png({1, 1, {{90, 80, 70, 255}}}));
  const std::map<std::string, std::string> looks{{"threads", "1"},
                                                 {"max_memory", "1G"},
                                                 {"timeout", "100"},
                                                 {"rough", "1"},
                                                 {"inside.material", "plaster"},
                                                 {"inside.color", "[1,0,0]"},
                                                 {"inside.image", "grain.png"},
                                                 {"inside.uv_density", "2"},
                                                 {"chips", "20"},
                                                 {"sockets", "none_*"},
                                                 {"events.count", "50"},
                                                 {"events.kinds", "crack,trail"},
                                                 {"rubble.on", "true"},
                                                 {"rubble.hulls", "3"},
                                                 {"name", "a"},
                                                 {"engine", "godot,unreal"},
                                                 {"format", "vatbake"},
                                                 {"sidefx.target", "unity"},
                                                 {"mesh.fbx", "true"},
                                                 {"texture.precision", "half"},
                                                 {"texture.layout", "piece-rows"},
                                                 {"texture.max_width", "7"},
                                                 {"texture.power_of_two", "true"},
                                                 {"mesh.lookup_uv", "3"},
                                                 {"mesh.compress", "true"},
                                                 {"mesh.lods", "2"},
                                                 {"mesh.cull_hidden", "true"},
                                                 {"budget.file_bytes", "9M"},
                                                 {"budget.pieces", "99"},
                                                 {"budget.triangles", "99999"},
                                                 {"budget.texture_bytes", "9M"},
                                                 {"budget.frames", "999"},
                                                 {"budget.half_error", "9"},
                                                 {"colliders.bake", "true"}};
  const std::vector<std::string> motion_keys{
      "input",     "output",      "seed*",     "import.*", "preset", "toward",      "pieces",
      "split",     "keep",        "made_of",   "repair.*", "cut",    "at",          "brick.*",
      "scatter.*", "frames",      "fps",       "sweep.*",  "kick.*", "remove",      "fell.*",
      "blast",     "projectile",  "release.*", "glue.*",   "air.*",  "wind",        "structure.*",
      "damage",    "physics.*",   "floor.*",   "bowl.*",   "piece",  "collision.*", "collider*",
      "ending.*",  "motion_seed", "lock",      "redo",     "edit",   "keep_out"};
  bake::CollapseJob any;
  for (const Setting& setting : settings_of(any))
    EXPECT_TRUE(looks.contains(setting.key) || matches_any(motion_keys, setting.key))
        << "Say whether " << setting.key << " may change the motion.";

  const Motion take = approve();
  for (const auto& [key, value] : looks) {
    const Motion other = motion_of(job + fmt::format("--set '{}={}'", key, value));
    for (size_t i = 0; i < take.placements.size(); ++i) {
      const Vec3f offset = take.placements[i].offset;
      const Vec3f expected =
          key == "texture.precision" ? Vec3f(xyz(io::round_to_half(Vec4f(offset)))) : offset;
      ASSERT_EQ(other.at(i % 30, i / 30).offset, expected) << key;
    }
  }
}

TEST_F(Takes, NorDoesAColliderThatNothingTouchesOrTheInsideOfTheChurch) {
  scratch.write("far.glb", glb_of({{"far", box({500, 0, 0}, {502, 2, 2})}}));
  for (int round = 0; round < 2; ++round) {
    const Motion take = approve();
    for (const std::string more : {"--set colliders.files=far.glb", "--set inside.uv_density=2",
                                   "--set 'collider={position=[0,90,0],radius=1}'"})
      EXPECT_EQ(motion_of(job + more).placements, take.placements) << more;
    if (!use_church()) GTEST_SKIP() << "There is no corpus.";
  }
}

TEST_F(Takes, ColouringAnInsideThatIsTheModelsOwnMaterialLeavesTheOutsideAlone) {
  run(job + "-o out --set inside.material=plaster --set 'inside.color=[0.25,0.25,0.25]'");
  const bake::Bake bake = *bake::load_sound_bake(scratch / "out").bake;
  for (const Triangle& triangle : bake.mesh.triangles) {
    const Vec3 at = center_of(corners_of(bake.mesh, triangle));
    const bool is_outside =
        std::max({std::abs(at.x) - 1.5, std::abs(at.y - 2.5) - 2.5, std::abs(at.z) - 1}) > -1e-6;
    EXPECT_EQ(bake.palette.materials[triangle.material].base_color.x, is_outside ? 1 : 0.25);
  }
}

TEST_F(Takes, AnotherMotionSeedKeepsThePieces) {
  const Motion take = approve();
  const Motion other = motion_of(job + "--motion-seed 2");
  EXPECT_EQ(snapshot(scratch / "out").at("a.glb"), snapshot(scratch / "take").at("a.glb"));
  EXPECT_GT(changed(take, other).size(), 20);
}

TEST_F(Takes, ALockedTakePlaysBackExactlyUnderNewLooksAndPhysics) {
  const Motion take =
      approve("--chips 15 --events 20 --set 'projectile={target=[0,3,1],bake=true}'");
  const std::string same =
      job + "--chips 15 --events 20 --set 'projectile={target=[0,3,1],bake=true}' --lock take ";
  const Motion locked = motion_of(
      same +
      "--rough 1 --layout piece-rows --engine unity --motion-seed 7 --set physics.friction=0.1");
  EXPECT_EQ(locked.placements, take.placements);
  EXPECT_EQ(locked.pivots, take.pivots);
  const auto times = [&](const char* folder) {
    std::vector<double> all;
    const bake::LoadedBake loaded = bake::load_sound_bake(scratch / folder);
    for (const Event& event : loaded.bake->events) all.push_back(event.time);
    return all;
  };
  EXPECT_EQ(times("out"), times("take"));
  EXPECT_THAT(codes_in(run(same + "-o out --frames 20")), Contains("locked_settings"));
  EXPECT_EQ(motion_in("out").placements, take.placements);
  EXPECT_EQ(scratch.run("verify out").code, 0);
  EXPECT_NE(scratch.run(same + "-o take --rough 1").code, 0) << "It may not replace the take.";
}

TEST_F(Takes, ATakeOfTheFirstReleaseCanBeLocked) {
  const io::Path old = source_file("tests/fixtures/format1");
  const Motion locked = motion_of(fmt::format(
      "collapse --job '{0}/steps.toml' --lock '{0}' --precision float --events 5", old.string()));
  EXPECT_EQ(locked.placements, motion_in(old).placements);
}

TEST_F(Takes, OneThatAnotherVersionCutDifferentlyKeepsItsOwnPieces) {
  const Motion take = approve("--seed 2");
  nlohmann::json manifest = nlohmann::json::parse(io::read_file(scratch / "take/a.vat.json"));
  manifest["settings"]["seed"] = 1;
  scratch.write("take/a.vat.json", manifest.dump());
  EXPECT_THAT(scratch.run(job + "--lock take -o out").err, HasSubstr("The model has changed"));
  manifest["version"] = "0.1.0";
  scratch.write("take/a.vat.json", manifest.dump());
  EXPECT_EQ(motion_of(job + "--lock take --set 'inside.color=[1,0,0]'").placements,
            take.placements);
  const std::vector<Material> materials =
      bake::load_sound_bake(scratch / "out").bake->palette.materials;
  EXPECT_EQ(std::ranges::find(materials, "inside", &Material::name)->base_color, Vec4f(1, 0, 0, 1));
}

TEST_F(Takes, OtherPiecesAreRefusedWithWhatDiffers) {
  approve();
  const auto refusal = [&](const std::string& more) {
    return scratch.run(job + "-o out " + more).err;
  };
  EXPECT_THAT(refusal("--lock take --pieces 31"), HasSubstr("pieces was 30 and is now 31"));
  EXPECT_THAT(refusal("--lock take --seed 5"), HasSubstr("seed was 1 and is now 5"));
  EXPECT_THAT(refusal("--lock take --set projectile={bake=true}"), HasSubstr("projectile_0"));
  EXPECT_THAT(refusal("--lock take --redo hat_1"), HasSubstr("hut_1"));
  EXPECT_THAT(refusal("--redo hut_1"), HasSubstr("--lock"));
  scratch.write("hut.glb", glb_of({{"hut", box({-1.5, 0, -1}, {1.5, 6, 1})}}));
  EXPECT_THAT(refusal("--lock take"), HasSubstr("The model has changed"));
  EXPECT_FALSE(std::filesystem::exists(scratch / "out/a.vat.json"));
}

TEST_F(Takes, RedoingAnOutlyingPieceLeavesTheOthersBitForBit) {
  expect_redone_alone();
  if (!use_church()) GTEST_SKIP() << "There is no corpus.";
  expect_redone_alone();
}

TEST_F(Takes, WhatRestedOnAChangedPieceIsRedoneToo) {
  scratch.write("hut.glb", glb_of({{"post", box({5, 0, 0}, {6, 1, 1})},
                                   {"low", box({0, 2, 0}, {1, 3, 1})},
                                   {"high", box({0, 4, 0}, {1, 5, 1})}}));
  job =
      "collapse hut.glb --name a --split nodes --sweep all --kick 0 --floor ground --gravity-scale "
      "1 ";
  EXPECT_NEAR(center_at(approve(), 2, 119).y, 1.5, 0.05);
  EXPECT_THAT(codes_in(run(job + R"(--lock take -o out --set 'edit={names="low",hide=true}')")),
              Contains("redone_too"));
  const Motion motion = motion_in("out");
  EXPECT_EQ(motion.at(1, 119).scale, 0);
  EXPECT_NEAR(center_at(motion, 2, 119).y, 0.5, 0.05);
}

TEST_F(Takes, AnEditDelaysAPieceOrLandsItOnAnArcAndIsMadeOnlyOnce) {
  const Motion take = approve();
  const size_t piece = outlier(take);
  const std::string edit = fmt::format(R"(--set 'edit={{names="{}",)", names()[piece]);
  const auto first_move = [&](const Motion& motion) {
    size_t frame = 0;
    while (motion.at(piece, frame) == Placement()) ++frame;
    return frame;
  };
  const Motion delayed = motion_of(job + "--lock take " + edit + "delay=0.3}'");
  EXPECT_NEAR(first_move(delayed), first_move(take) + 9, 1);
  run(job + "--lock out -o again " + edit + "delay=0.3}'");
  EXPECT_EQ(motion_in("again").placements, delayed.placements);

  const Motion thrown = motion_of(job + "--lock take " + edit + "land_at=[-7,0,3]}'");
  // Its middle ends over the point, at a height that its shape decides, and it touches the ground.
  EXPECT_THAT(center_at(thrown, piece, 89) * Vec3(1, 0, 1), IsNear(Vec3(-7, 0, 3), 0.5));
  EXPECT_NEAR(lowest_point("out", piece, 89), 0, 0.05);
  size_t free_frames = 0;
  for (size_t frame = 2; frame < 90; ++frame) {
    const Vec3 pull = (center_at(thrown, piece, frame) - center_at(thrown, piece, frame - 1) * 2 +
                       center_at(thrown, piece, frame - 2)) *
                      900;
    free_frames += (pull - Vec3(0, -earth_gravity, 0)).length() < 1 ? 1 : 0;
  }
  EXPECT_GT(free_frames, 12);
}

TEST_F(Takes, NoDebrisEndsInAKeepOutRegion) {
  const Box3 road({2, -1, -50}, {6, 9, 50});
  const auto trespassers = [&](const char* folder) {
    const bake::Bake bake = *bake::load_sound_bake(scratch / folder).bake;
    return std::ranges::count_if(posed_mesh(bake, 89).positions,
                                 [&](const Vec3& point) { return road.intersects(point); });
  };
  const Motion take = approve("--chips 30");
  ASSERT_GT(trespassers("take"), 0);
  const nlohmann::json report =
      run(job + "--chips 30 -o out --set 'keep_out={position=[4,4,0],size=[4,10,100]}'");
  EXPECT_EQ(trespassers("out"), 0);
  EXPECT_THAT(codes_in(report), testing::Not(Contains("hidden_instead")));
  EXPECT_LT(changed(take, motion_in("out")).size(), 45);
}

}  // namespace
}  // namespace vatbake::test
