#include <nlohmann/json.hpp>

#include "tests/support/files.h"
#include "tests/support/scenes.h"
#include "tests/support/system.h"

namespace vatbake::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

struct Batches : testing::Test {
  Scratch scratch;
  io::Path model = scratch.write("hut.glb", glb_of(blocks(2, 2, 2)));
  io::Path preset =
      scratch.write("jobs/quick.toml", "kind = 'collapse'\nframes = 4\nfloor.kind = 'none'\n");

  void add_job(const std::string& name, const std::string& lines = "input = '../hut.glb'") {
    scratch.write("jobs/" + name + ".toml",
                  fmt::format("extends = 'quick.toml'\noutput = '../out/{}'\n{}\n", name, lines));
  }

  nlohmann::json run(const std::string& flags = "") {
    return nlohmann::json::parse(scratch.run("run jobs --json " + flags).out);
  }

  /// "name: reason" or "name: failure" for each job that was not skipped.
  std::vector<std::string> work_of(const std::string& flags = "") {
    std::vector<std::string> work;
    const nlohmann::json report = run(flags);
    for (const nlohmann::json& job : report.at("jobs")) {
      if (job["status"] != "skipped")
        work.push_back(job["name"].get<std::string>().substr(5) + ": " +
                       job.value("failure", job["reason"].get<std::string>()));
    }
    return work;
  }
};

TEST_F(Batches, OnlyAChangeOfContentCostsABake) {
  add_job("a");
  add_job("b", "input = '../hut.glb'\nframes = 5");
  EXPECT_EQ(run()["baked"], 2);
  scratch.write("hut.glb", io::read_file(model));
  add_job("a", "# a remark\nthreads = 1\ninput = '../hut.glb'");
  EXPECT_THAT(work_of(), IsEmpty());

  add_job("a", "input = '../hut.glb'\nseed = 2");
  EXPECT_THAT(work_of("--dry-run"), ElementsAre("a.toml: its settings have changed"));
  EXPECT_THAT(work_of(), ElementsAre("a.toml: its settings have changed"));
  scratch.write("out/b/hut_vat_position.exr", "spoilt");
  std::filesystem::remove(scratch / "out/a/hut_vat.glb");
  EXPECT_THAT(work_of(), ElementsAre("a.toml: its output hut_vat.glb has gone",
                                     "b.toml: its output hut_vat_position.exr has changed"));
  scratch.write("hut.glb", glb_of(blocks(2, 3, 2)));
  EXPECT_THAT(work_of(), testing::Each(HasSubstr("its input hut.glb has changed")));
  scratch.write("jobs/quick.toml", "kind = 'collapse'\nframes = 6\n");
  EXPECT_EQ(run()["baked"], 2);
  EXPECT_EQ(run("--force")["baked"], 2);
  EXPECT_THAT(scratch.run("verify out/a out/b").out, has_pattern("6 frames.*5 frames"));
}

TEST_F(Batches, AResultStaysCurrentWhenItsCheckoutMovesButNotForAnotherVersion) {
  add_job("a");
  run();
  const Scratch elsewhere;
  copy_folder(scratch / "", elsewhere / "");
  EXPECT_THAT(scratch.run("run '" + (elsewhere / "jobs").string() + "'").out,
              HasSubstr("1 skipped"));
  nlohmann::json stamp =
      nlohmann::json::parse(io::read_file(scratch / "out/a/.hut_vat.vat.json.stamp"));
  stamp["version"] = "0.0.1";
  scratch.write("out/a/.hut_vat.vat.json.stamp", stamp.dump());
  EXPECT_THAT(work_of(), ElementsAre("a.toml: vatbake 0.0.1 baked it"));
}

TEST_F(Batches, SidecarsAreInputsEvenWhileTheyAreMissing) {
  scratch.write("m.obj", "mtllib m.mtl\nusemtl a\n" +
                             io::read_file(source_file("tests/fixtures/format1/steps.obj")));
  scratch.write("m.mtl", "newmtl a\nmap_Kd C:\\art\\brick.png\n");
  add_job("a", "input = '..\\m.obj'\nsplit = 'nodes'");
  EXPECT_EQ(run()["baked"], 1);
  scratch.write("m.mtl", "newmtl a\nKd 1 0 0\nmap_Kd C:\\art\\brick.png\n");
  EXPECT_THAT(work_of(), ElementsAre("a.toml: its input m.mtl has changed"));
  scratch.write("Textures/BRICK.png", io::read_file(source_file("docs/images/collapse.png")));
  EXPECT_THAT(work_of(), ElementsAre("a.toml: its input brick.png is new"));
  EXPECT_THAT(work_of(), IsEmpty());
}

TEST_F(Batches, OneJobCoversAPatternOfModelsAndAListOfSeedsButNotItsOwnResults) {
  scratch.write("art/wall.glb", io::read_file(model));
  scratch.write("art/old/WALL.GLB", io::read_file(model));
  scratch.write("jobs/all.toml",
                "extends = 'quick.toml'\ninput = '../art/**/*.glb'\nseeds = [3, 4]\n"
                "output = '../art/baked/{folder}'\nname = '{model}_{seed}'\n");
  EXPECT_EQ(run()["baked"], 4);
  EXPECT_EQ(run()["jobs"].size(), 4);
  scratch.run("collapse hut.glb --job jobs/quick.toml --seed 4 -o alone");
  EXPECT_EQ(scratch.run("verify art/baked/old/WALL_4.vat.json --against alone").code, 0);
  EXPECT_EQ(scratch.run("verify art/baked/wall_3.vat.json --against alone").code, 1);
  EXPECT_THAT(scratch.run("collapse --job jobs/all.toml").err, HasSubstr("vatbake run"));
}

TEST_F(Batches, TwoJobsWithOneOutputAreRefusedBeforeAnythingRuns) {
  add_job("a");
  add_job("b");
  scratch.write("jobs/c.toml",
                "kind = 'fracture'\ninput = '../hut.glb'\noutput = '../out/a/../b/hut_vat.glb'");
  const Outcome outcome = scratch.run("run jobs");
  EXPECT_EQ(outcome.code, 2);
  EXPECT_THAT(outcome.err, HasSubstr("jobs/b.toml and jobs/c.toml would both write"));
  EXPECT_FALSE(std::filesystem::exists(scratch / "out"));
}

TEST_F(Batches, AJobWaitsForTheOneThatMakesItsInputAndSharesItsShard) {
  add_job("a", "input = '../cut.glb'");
  add_job("b");
  scratch.write("jobs/z.toml",
                "kind = 'fracture'\ninput = '../hut.glb'\noutput = '../cut.glb'\npieces = 9");
  EXPECT_THAT(work_of("--shard 1/2"), ElementsAre("a.toml: it has no finished result",
                                                  "z.toml: it has no finished result"));
  EXPECT_THAT(scratch.run("verify out/a").out, HasSubstr("9 pieces"));
  scratch.write("hut.glb", "spoilt");
  EXPECT_THAT(work_of(), ElementsAre("a.toml: blocked", "b.toml: error", "z.toml: error"));
  for (const char* shard : {"0/2", "3/2", "1", "1/2x"})
    EXPECT_EQ(run(std::string("--shard ") + shard)["exit_code"], 2);
}

TEST_F(Batches, APatternTakesResultsThatAreStillToComeButNoneFromItsOwnTree) {
  scratch.write("jobs/z.toml",
                "kind = 'fracture'\ninput = '../**/*.glb'\noutput = "
                "'../cut/{model}_{seed}.glb'\npieces = 9\nseeds = [1, 2]");
  add_job("a", "input = '../cut/*.glb'\nengine = 'three'");
  add_job("b", "input = '../hut.glb'\ncolliders.files = '../cut/hut_2.glb'");
  EXPECT_EQ(run("-j 1")["baked"], 5);
  const nlohmann::json again = run();
  EXPECT_EQ(again["skipped"], 5);
  EXPECT_EQ(again["jobs"].size(), 5);
}

TEST_F(Batches, ARebakeWarnsOfAKitThatItLeavesBehind) {
  scratch.run("collapse hut.glb --job jobs/quick.toml -o out --engine three");
  EXPECT_THAT(scratch.run("collapse hut.glb --job jobs/quick.toml -o out").err,
              HasSubstr("also wrote \"out/three/"));
}

TEST_F(Batches, ABrokenJobFileFailsAloneAndIsNeverTakenForAPreset) {
  add_job("good");
  add_job("no_input", "");
  add_job("no_match", "input = '*.fbx'");
  scratch.write("jobs/circle.toml", "extends = 'circle.toml'");
  scratch.write("jobs/lost.toml", "extends = 'nowhere.toml'");
  scratch.write("jobs/pyproject.toml", "[tool]");
  scratch.write("jobs/spelling.toml", "kind = 'pack'\nInput = 'a.glb'");
  add_job("tab", R"(input = "..\tower.glb")");
  EXPECT_THAT(work_of(),
              ElementsAre("circle.toml: invalid", "good.toml: it has no finished result",
                          "lost.toml: invalid", "no_input.toml: invalid", "no_match.toml: invalid",
                          "spelling.toml: invalid", "tab.toml: invalid"));
  EXPECT_EQ(run()["exit_code"], 1);
}

TEST_F(Batches, ABudgetFailsTheBakeAndVerify) {
  // 8 pieces of 12 triangles. 4 frames in two textures and one row in a third, at 16 bytes a texel.
  const std::map<std::string, double> costs{
      {"pieces", 8}, {"triangles", 96}, {"frames", 4}, {"texture_bytes", 9 * 8 * 16}};
  const std::string bake = "collapse hut.glb --job jobs/quick.toml -o out --set budget.";
  for (const auto& [key, cost] : costs) {
    EXPECT_EQ(scratch.run(fmt::format("{}{}={}", bake, key, cost)).code, 0);
    EXPECT_EQ(scratch.run("verify out").code, 0);
    EXPECT_EQ(scratch.run(fmt::format("{}{}={}", bake, key, cost - 1)).code, 1);
    EXPECT_THAT(scratch.run("verify out").out, has_pattern("budget +fault +" + key));
  }
  EXPECT_EQ(scratch.run(bake + "half_error=0.01").code, 0);
  EXPECT_EQ(scratch.run("fracture hut.glb -o cut.glb --pieces 9 --set budget.pieces=8").code, 1);
  add_job("a", "input = '../hut.glb'\nbudget.half_error = 1e-9");
  EXPECT_THAT(work_of(), ElementsAre("a.toml: check"));
  EXPECT_THAT(work_of(), ElementsAre("a.toml: check"));
}

TEST_F(Batches, VerifyMeasuresHowFarApartTwoBakesPlay) {
  const std::string fall = "collapse hut.glb --sweep all --kick 0 --floor none --frames 31 ";
  scratch.run(fall + "-o a --gravity-scale 1");
  scratch.run(fall + "-o b --gravity-scale 0.5");
  scratch.run(fall + "-o c --gravity-scale 1 --layout piece-rows --power-of-two");
  scratch.run(fall + "-o d --frames 30");
  const auto apart = nlohmann::json::parse(scratch.run("verify a --against b --json").out);
  EXPECT_NEAR(apart["bakes"][0]["distance_m"].get<double>(), 9.81 / 4, 0.01);
  EXPECT_EQ(apart["exit_code"], 1);
  EXPECT_EQ(scratch.run("verify a --against b --tolerance 2.5").code, 0);
  EXPECT_EQ(scratch.run("verify a --against c --tolerance 0").code, 0);
  EXPECT_THAT(scratch.run("verify a --against d --tolerance 99").out,
              has_pattern("fault.*31 frames.*30 frames"));
}

TEST_F(Batches, ADepfileListsWhatWasReadAndReplacesOnlyADepfile) {
  const std::string bake = "collapse hut.glb --job jobs/quick.toml -o 'my out' --depfile ";
  const auto escaped = [](const io::Path& path) {
    return on_windows ? path.generic_string().insert(1, "\\") : path.string();  // a drive's colon
  };
  for (int round = 0; round < 2; ++round) {
    ASSERT_EQ(scratch.run(bake + "a.d").code, 0);
    EXPECT_THAT(io::read_file(scratch / "a.d"),
                testing::StartsWith(fmt::format("my\\ out/hut_vat.vat.json: \\\n  {} \\\n  {}\n",
                                                escaped(model), escaped(preset))));
  }
  EXPECT_EQ(scratch.run(bake + "hut.glb").code, 4);
  add_job("a");
  EXPECT_EQ(run("--report jobs/a.toml")["exit_code"], 4);
}

}  // namespace
}  // namespace vatbake::test
