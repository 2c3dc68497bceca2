// Which stages run again when a job changes, and that a kept result is as good as a new one.
#include <gtest/gtest.h>

#include "bake/bones/bones.h"
#include "bake/collapse/collapse.h"
#include "bake/job/toml.h"
#include "bake/pack/pack.h"
#include "tests/support/files.h"
#include "tests/support/scenes.h"

namespace vatbake::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

class Stages : public testing::Test {
 protected:
  Stages() {
    job.input = scratch.write("hut.glb", glb_of(blocks(1, 2, 1)));
    job.output = scratch / "kept";
    job.pieces.count = 6;
    job.motion.frames = 10;
  }

  /// The stages that ran.
  template <class Job, class Run>
  std::vector<std::string> bake_with(Run run, const Job& any_job) {
    notes.all.clear();
    inputs = {};
    cache.ran.clear();
    bake::Context context{notes, progress, inputs, &cache, stop.get_token()};
    std::ignore = run(any_job, context);
    return cache.ran;
  }

  std::vector<std::string> after_setting(const std::string& key, const std::string& value) {
    apply(settings_of(job), key, bake::parse_argument(value, "test"));
    return bake_with(bake::run_collapse, job);
  }

  void expect_as_if_baked_afresh() {
    bake::CollapseJob fresh = job;
    fresh.output = scratch / "fresh";
    Notes fresh_notes;
    io::Inputs fresh_inputs;
    bake::Context context{fresh_notes, progress, fresh_inputs};
    std::ignore = run_collapse(fresh, context);
    EXPECT_EQ(snapshot(job.output), snapshot(fresh.output));
    EXPECT_EQ(inputs.paths(), fresh_inputs.paths());
    ASSERT_EQ(notes.all.size(), fresh_notes.all.size());
    for (size_t i = 0; i < notes.all.size(); ++i)
      EXPECT_EQ(notes.all[i].message, fresh_notes.all[i].message);
  }

  Scratch scratch;
  bake::CollapseJob job;
  Notes notes;
  Progress progress = no_progress;
  io::Inputs inputs;
  bake::StageCache cache;
  std::stop_source stop;
};

TEST_F(Stages, OnlyThoseAfterAChangeRunAgain) {
  EXPECT_THAT(after_setting("seed", "1"), testing::Contains("simulate"));
  EXPECT_THAT(after_setting("threads", "1"), IsEmpty());
  EXPECT_THAT(after_setting("texture.precision", "half"), ElementsAre("encode"));
  EXPECT_THAT(after_setting("inside.color", "[0, 1, 0]"), ElementsAre("dress", "encode"));
  EXPECT_THAT(after_setting("inside.uv_density", "3"), ElementsAre("dress", "encode"));
  EXPECT_THAT(after_setting("rough", "1"), ElementsAre("dress", "encode"));
  EXPECT_THAT(after_setting("ending.debris", "sink"), ElementsAre("finish", "events", "encode"));
  EXPECT_THAT(after_setting("physics.friction", "0.9"),
              ElementsAre("simulate", "chips", "finish", "events", "encode"));
  expect_as_if_baked_afresh();
  EXPECT_THAT(after_setting("pieces", "7"),
              testing::AllOf(testing::Contains("cut"), testing::Not(testing::Contains("repair"))));
  expect_as_if_baked_afresh();
}

TEST_F(Stages, AModelThatIsSavedAgainIsReadAgain) {
  after_setting("seed", "1");
  scratch.write("hut.glb", glb_of(blocks(1, 3, 1)));
  EXPECT_THAT(after_setting("seed", "1"), testing::IsSupersetOf({"read", "repair", "simulate"}));
  expect_as_if_baked_afresh();
}

TEST_F(Stages, ACancelledBakeWritesNothingAndResumesWhereItStopped) {
  for (const std::string stage : {"repair", "cut", "simulate"}) {
    stop = {};
    progress = [&](std::string_view now, double) {
      if (now == stage) stop.request_stop();
    };
    EXPECT_EQ(error_of([&] { return after_setting("seed", "1"); }), "The bake was cancelled.");
    EXPECT_FALSE(cache.records.contains(stage));
    EXPECT_THAT(snapshot(job.output), IsEmpty());
  }
  stop = {};
  progress = no_progress;
  EXPECT_THAT(after_setting("seed", "1"),
              ElementsAre("simulate", "chips", "finish", "events", "dress", "encode"));
  expect_as_if_baked_afresh();
}

TEST_F(Stages, PackAndBonesKeepTheirResultsToo) {
  bake::PackJob pack;
  pack.input = source_file("samples/wall/wall.glb");
  pack.output = scratch / "packed";
  bake_with(bake::run_pack, pack);
  pack.pack.texture.power_of_two = true;
  EXPECT_THAT(bake_with(bake::run_pack, pack), ElementsAre("encode"));

  bake::BonesJob bones;
  bones.input = source_file("samples/warrior/warrior.glb");
  bones.output = scratch / "swing.glb";
  bones.graph.chains = {"ponytail_1"};
  bones.graph.clips = {"idle"};
  bake_with(bake::run_bones, bones);
  bones.output = scratch / "swing.fbx";
  EXPECT_THAT(bake_with(bake::run_bones, bones), IsEmpty());
  bones.graph.surroundings.solver.preroll = 0.5;
  EXPECT_THAT(bake_with(bake::run_bones, bones), ElementsAre("read side files", "solve"));
}

}  // namespace
}  // namespace vatbake::test
