// What a game gets: stages of damage, rubble, events, and an ending with nothing in the air.
#include "bake/format/dust.h"
#include "bake/verify/load.h"
#include "tests/support/baked.h"
#include "tests/support/scenes.h"

namespace vatbake::test {
namespace {

using testing::Contains;
using testing::HasSubstr;

struct Damaging : Baking {
  void SetUp() override {
    scratch.write("wall.glb", glb_of(blocks(7, 7, 2, 0.5)));
    scratch.write("job.toml", R"(
      input = "wall.glb"
      name = "a"
      physics.gravity_scale = 1
      structure.strength = 30
      [[damage]]
      name = "left"
      frames = 50
      blast = {position = [-1.2, 3, -0.3], radius = 1.1, speed = 5, falloff = 0}
      [[damage]]
      frames = 40
      blast = {time = 0.2, position = [1.2, 3, -0.3], radius = 1.1, speed = 5, falloff = 0}
      [[damage]]
      name = "down"
      frames = 70
      sweep = {direction = "down", duration = 0.5}
    )");
  }

  [[nodiscard]] bake::Bake baked() const { return *bake::load_sound_bake(scratch / "out").bake; }

  std::string status_of(const std::string& check) {
    const nlohmann::json report = nlohmann::json::parse(scratch.run("verify out --json").out);
    for (const auto& each : report["bakes"][0]["checks"]) {
      if (each["name"] == check) return each["status"];
    }
    return "none";
  }
};

TEST_F(Damaging, EachStageStartsWhereTheLastEndedAndEndsAtRest) {
  const Motion motion = motion_of("collapse --job job.toml --chips 20");
  const std::vector<ClipRange> clips = baked().manifest.clips;
  ASSERT_EQ(clips.size(), 3);
  EXPECT_EQ(clips[1].name, "stage_2");
  EXPECT_EQ(motion.frames, 160);
  for (const ClipRange& clip : clips) {
    const size_t last = clip.first + clip.frames - 1;
    size_t moved = 0;
    for (size_t i = 0; i < motion.pivots.size(); ++i) {
      EXPECT_EQ(motion.at(i, clip.first),
                clip.first == 0 ? Placement() : motion.at(i, clip.first - 1));
      if (i < 98) {
        EXPECT_THAT(motion.at(i, last).offset, IsNear(Vec3(motion.at(i, last - 1).offset), 0.005));
        moved +=
            (motion.at(i, last).offset - motion.at(i, clip.first).offset).length() > 0.5 ? 1 : 0;
      }
    }
    EXPECT_GT(moved, 3) << clip.name;
  }
  for (size_t i = 0; i < 98; ++i) {
    EXPECT_TRUE(motion.pivots[i].x < 0.4 || motion.at(i, 49) == Placement())
        << "The second blow came early.";
  }
  EXPECT_EQ(status_of("support"), "ok");
}

TEST_F(Damaging, ABlowOutsideTheStagesIsRefusedAndAnIdleStageWarns) {
  EXPECT_THAT(scratch.run("collapse --job job.toml -o out --set blast={}").err,
              HasSubstr("Move `blast`"));
  EXPECT_THAT(scratch.run("collapse --job job.toml -o out --fit").err, HasSubstr("Drop --fit"));
  EXPECT_THAT(codes_in(run("collapse --job job.toml -o out --frames 9 --set 'damage=[{}]'")),
              Contains("idle_stage"));
}

TEST_F(Damaging, RubbleDropsBuriedFacesAndItsHullsHoldTheHeap) {
  run("collapse wall.glb -o out --name a --rubble --kick 0 --sweep none --set "
      "'blast={position=[0,3.5,0],radius=0.6}' --engine godot,unreal");
  const bake::Bake bake = baked();
  // Of the 98 cubes' 588 faces, 140 are outside and above the ground.
  EXPECT_THAT(bake.rubble.mesh.triangles.size(),
              testing::AllOf(testing::Ge(2 * 130), testing::Le(2 * 190)));
  ASSERT_THAT(bake.rubble.hulls.size(), testing::AllOf(testing::Ge(1), testing::Le(12)));
  const auto is_solid = [&](const Vec3& point) {
    return std::ranges::any_of(bake.rubble.hulls, [&](const Mesh& hull) {
      return std::ranges::all_of(triangles_of(hull), [&](const TrianglePoints& face) {
        return area_vector(face).dot(point - face[0]) < 1e-6;
      });
    });
  };
  for (const Vec3& point : {Vec3(-1.5, 0.2, 0), Vec3(1.5, 2.5, 0.2), Vec3(0.1, 1.6, -0.2)})
    EXPECT_TRUE(is_solid(point)) << point;
  EXPECT_FALSE(is_solid({0, 2, 1.5}));
  EXPECT_EQ(status_of("rubble"), "ok");
  Notes notes;
  EXPECT_THAT(node_names(read_model(scratch / "out/unreal/vatbake/a/a_rubble.fbx", notes).model),
              Contains("UCX_a_rubble_00"));
  EXPECT_THAT(node_names(read_model(scratch / "out/godot4/vatbake/a/a_rubble.glb", notes).model),
              Contains("Hull00-convcolonly"));

  const io::Bytes other = io::read_file(scratch / "out/a_rubble.glb");
  run("collapse wall.glb -o out --name a --rubble");
  scratch.write("out/a_rubble.glb", other);
  EXPECT_EQ(status_of("rubble"), "fault");
  EXPECT_THAT(codes_in(run("collapse wall.glb -o gone --rubble --debris shrink")),
              Contains("no_rubble"));
}

TEST_F(Damaging, AnImpactHasItsPiecesVelocitySizeAndMaterial) {
  scratch.write("drop.glb",
                glb_of({{"box", samples::box({0, 5, 0}, {1, 6, 1})}}, {{{"a", {0, 1, 0, 1}}}}));
  run("collapse drop.glb -o out --split nodes --made-of wood --sweep all --kick 0 --floor ground "
      "--ground-level 0 "
      "--gravity-scale 1 --events 30 --set physics.linear_damping=0 --set "
      "events.kinds=impact,trail");
  const std::vector<Event> events = baked().events;
  const double origin = baked().manifest.origin.y;
  const Event& impact = *std::ranges::find(events, EventKind::impact, &Event::kind);
  EXPECT_THAT(impact.velocity, IsNear(Vec3(0, -std::sqrt(2 * earth_gravity * 5), 0), 0.6));
  EXPECT_NEAR(impact.size, std::sqrt(3), 1e-3);
  EXPECT_EQ(impact.made_of, MadeOf::wood);
  EXPECT_EQ(impact.color, Vec3(0, 1, 0));
  EXPECT_GT(std::ranges::count(events, EventKind::trail, &Event::kind), 3);
  for (const Event& event : events) {
    EXPECT_TRUE(event.kind == EventKind::impact ||
                std::abs(event.position.y + origin - 5.5 +
                         earth_gravity * event.time * event.time / 2) < 0.2)
        << event.time;
  }
}

TEST_F(Damaging, CracksComeOnRequestAndNoDustOutlivesItsStage) {
  run("collapse --job job.toml -o out --events 60");
  EXPECT_EQ(std::ranges::count(baked().events, EventKind::crack, &Event::kind), 0);
  run("collapse --job job.toml -o out --events 60 --set events.kinds=crack,impact");
  const bake::Bake bake = baked();
  EXPECT_GT(std::ranges::count(bake.events, EventKind::crack, &Event::kind), 10);
  const std::vector<bake::Puff> dust = dust_of(bake);
  ASSERT_GT(dust.size(), 60);
  for (const bake::Puff& puff : dust) {
    for (const double frame : {0, 49, 50, 89, 90, 159})
      EXPECT_LT(puff_at(puff, frame / 30).opacity, 1e-3);
  }
}

TEST_F(Damaging, SettleLeavesNothingInTheAirAndVerifyWarnsOfWhatIs) {
  const std::string job =
      "collapse '" + source_file("samples/wall/wall.glb").string() +
      "' --exclude ball --sweep none --support --gravity-scale 1 --floor ground "
      "--set 'blast={time=0.15,position=[0,1.7,-3],radius=3.12,speed=7,falloff=0}' ";
  run(job + "-o out --frames 18");
  EXPECT_EQ(status_of("support"), "warning");
  for (const int frames : {18, 60}) {
    const Motion motion = motion_of(job + fmt::format("--frames {} --debris settle", frames));
    EXPECT_EQ(status_of("support"), "ok");
    for (size_t i = 0; i < motion.pivots.size(); ++i) {
      const Vec3 end = center_at(motion, i, motion.frames - 1);
      EXPECT_TRUE(std::abs(end.z) < 0.5 || end.y < 0.7) << i << " hangs at " << end;
    }
  }
}

}  // namespace
}  // namespace vatbake::test
