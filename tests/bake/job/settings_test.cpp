#include "bake/collapse/job.h"
#include "bake/job/describe.h"
#include "bake/job/job_file.h"
#include "tests/support/files.h"
#include "tests/support/scenes.h"

namespace vatbake::test {
namespace {

std::vector<Part> selected(Model model, const bake::ImportSettings& settings, Notes& notes) {
  bake::select_meshes(model, settings, notes);
  return parts_of(model);
}

using testing::EndsWith;
using testing::HasSubstr;

struct JobFile : testing::Test {
  Scratch scratch;
  io::Inputs inputs;
  bake::CollapseJob job;
  Settings settings = settings_of(job);

  std::string load(const std::string& text) {
    return error_of([&] {
      bake::apply_job_file(settings,
                           bake::read_job_file(scratch.write("jobs/tower.toml", text), inputs),
                           "collapse");
    });
  }
};

TEST_F(JobFile, TakesDegreesAndPathsBesideItself) {
  ASSERT_EQ(load("input = 'a.glb'\n[[sweep.box]]\nkeys = [{time = 1, rotation = [0, 90, 0]}]\n"),
            "no error");
  EXPECT_EQ(job.input, scratch / "jobs/a.glb");
  EXPECT_THAT(job.motion.force<sim::SweepSettings>().boxes.at(0).keys.at(0).rotation,
              IsNear(Vec3(0, pi / 2, 0), 1e-12));
}

TEST_F(JobFile, AnUnknownKeyGetsItsLineAndTheNearestKey) {
  EXPECT_THAT(
      load("\n[sweep]\ndurration = 2\n"),
      EndsWith("tower.toml:3: sweep.durration is not a setting. Did you mean sweep.duration?"));
  EXPECT_THAT(load("gravity_scale = 1\n"), EndsWith("Did you mean physics.gravity_scale?"));
  EXPECT_THAT(load("sweep = 'up'\n"), EndsWith("Did you mean sweep.direction?"));
  EXPECT_THAT(load("[[sweep.box]]\nkeys = [\n{tme = 1}]\n"),
              EndsWith(":3: tme is not a setting. Did you mean time?"));
  EXPECT_THAT(load("[phisics]\n"), HasSubstr("phisics is not a setting"));
}

TEST_F(JobFile, ABadValueIsRefusedWithWhatIsAllowed) {
  EXPECT_THAT(load("frames = 1\n"),
              EndsWith(":1: frames is 1, and must be a whole number from 2 to 16384."));
  EXPECT_THAT(load("frames = 2.5\n"), HasSubstr("whole number"));
  EXPECT_THAT(load("fps = nan\n"), HasSubstr("from 1 to 1000"));
  EXPECT_THAT(load("floor.kind = 'pit'\n"), HasSubstr(R"(must be "bowl", "ground" or "none")"));
  EXPECT_THAT(load("name = '../x'\n"), HasSubstr("none of /"));
  EXPECT_THAT(load("[[sweep.box]]\nkeys = [{time = 2}, {time = 1}]\n"),
              HasSubstr("in order of time"));
  EXPECT_THAT(load("kind = 'bones'\n"), HasSubstr("runs \"collapse\" jobs"));
  EXPECT_THAT(load("frames = \n"), HasSubstr("tower.toml:1: this is not valid TOML"));
  EXPECT_EQ(job.motion.frames, 120);
}

TEST_F(JobFile, EveryDefaultThatInitShowsReadsBackUnchanged) {
  job.input = job.output = io::full_path("/a");
  std::vector<std::string> keys;
  for (const Setting& setting : settings) keys.push_back(setting.key);
  const std::string before = to_toml(current_values(settings));
  ASSERT_EQ(load(bake::job_template("collapse", settings, keys)), "no error");
  EXPECT_EQ(to_toml(current_values(settings)), before);
}

TEST_F(JobFile, EveryExampleIsValid) {
  for (const Setting& setting : settings)
    EXPECT_EQ(load(setting.example + "\n"), "no error") << setting.key;
  EXPECT_EQ(job.motion.force<sim::SweepSettings>().boxes.size(), 1);
}

TEST(Source, HelpersAndExcludedBranchesAreLeftOut) {
  Model model = model_of(blocks(7, 1, 1), plain_palette());
  const std::array names{"wall_LOD0", "wall_LOD1", "UCX_wall_00", "melody1",
                         "roof",      "tile",      "LOD_2"};
  for (size_t i = 0; i < names.size(); ++i) model.nodes[i].name = names[i];
  model.nodes[5].parent = 4;
  Notes notes;
  EXPECT_THAT(names_of(selected(model, {.exclude = {"ro?f", "dorr"}}, notes)),
              testing::ElementsAre("wall_LOD0", "melody1"));
  EXPECT_EQ(note_of(notes, "left_out_helpers").count, 3);
  EXPECT_THAT(note_of(notes, "unmatched_pattern").message, HasSubstr("dorr"));
  EXPECT_THAT(names_of(selected(model, {.include = {"*LOD1"}}, notes)),
              testing::ElementsAre("wall_LOD1"));
}

TEST(Source, OnlyAnImplausibleSizeGetsAWarning) {
  for (const double size : {0.02, 0.2, 200.0, 2000.0}) {
    Notes notes;
    bake::check_size({Vec3(0), Vec3(size)}, notes);
    EXPECT_EQ(note_of(notes, "implausible_size").count, size < 0.1 || size > 1000 ? 1 : 0) << size;
  }
}

}  // namespace
}  // namespace vatbake::test
