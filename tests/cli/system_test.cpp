// What the program needs of any operating system.
#include "tests/support/system.h"

#include <fstream>
#include <thread>

#include "io/os/child.h"
#include "io/os/paths.h"
#include "tests/support/baked.h"
#include "tests/support/scenes.h"

namespace vatbake::test {
namespace {

using namespace std::chrono_literals;
using testing::Contains;
using testing::HasSubstr;

struct AnySystem : Baking {
  io::Path model = scratch.write("hut.glb", glb_of(blocks(2, 2, 2)));

  [[nodiscard]] std::vector<std::string> bake_into(const io::Path& folder, int frames) const {
    return {"collapse",    model.string(), "--floor=none", fmt::format("--frames={}", frames),
            "--sweep=all", "-o",           folder.string()};
  }

  /// Kills a bake as soon as it has begun to write. False if it was done before that was seen.
  [[nodiscard]] bool kill_while_writing(const io::Path& folder) const {
    io::Child bake(VATBAKE_PROGRAM, bake_into(folder, 4000));
    while (!bake.poll()) {
      for (const io::FolderEntry& entry : io::list_folder(folder)) {
        if (entry.name.string().ends_with("-1.part")) return true;
      }
    }
    return false;
  }
};

TEST_F(AnySystem, APathMayHaveSpacesAndAnyLetters) {
  scratch.write("мои модели/古い 家 🏠.glb", io::read_file(model));
  scratch.write(
      "мои модели/é ß.toml",
      "kind = 'collapse'\ninput = '古い 家 🏠.glb'\noutput = 'résultat final'\nframes = 4");
  EXPECT_EQ(run("run 'мои модели'")["baked"], 1);
  EXPECT_EQ(run("run 'мои модели'")["skipped"], 1);
  EXPECT_THAT(snapshot(scratch / "мои модели/résultat final"),
              Contains(testing::Key("古い 家 🏠_vat.glb")));
  EXPECT_THAT(scratch.run("verify 'мои модели/résultat final'").out, HasSubstr("古い 家 🏠"));
}

TEST_F(AnySystem, APathMayBeLongAndHaveBackslashes) {
  std::string deep = "out";
  for (int i = 0; i < 8; ++i) deep += "\\" + std::string(50, 'a');
  run("collapse '.\\hut.glb' --frames 4 -o '" + deep + "'");
  EXPECT_EQ(run("verify out")["bakes"].size(), 1);
}

TEST_F(AnySystem, AWildcardNamesFilesButInAFlagNodes) {
  scratch.write("block_7.txt", "no node");
  run("collapse hu?.glb --frames 4 -o take1");
  run("collapse hut.glb --frames 4 -o take2");
  EXPECT_EQ(run("inspect hut.glb --exclude 'block_7*'")["mesh_nodes"].size(), 7);
  EXPECT_EQ(run("verify take*")["bakes"].size(), 2);
  EXPECT_EQ(run("verify t*/*.vat.json")["bakes"].size(), 2);
  EXPECT_THAT(scratch.run("inspect take*/*.glb").err, HasSubstr("one argument too many"));
}

TEST_F(AnySystem, AChildGetsItsArgumentsAsTheyAre) {
  for (const std::string word : {R"(a "b" \"c\\ d\)", "%PATH% ^&", "д ом\\\\"}) {
    io::Child child(VATBAKE_PROGRAM, {"verify", "--piece", word});
    const Outcome outcome = outcome_of(child);
    EXPECT_EQ(outcome.code, 2);
    EXPECT_THAT(outcome.err, HasSubstr(to_toml({.text = word})));
  }
}

TEST_F(AnySystem, AKilledBakeLeavesNoMixThatVerifiesAndNoLock) {
  const std::string bake = "collapse hut.glb --frames 4 -o out";
  bool was_killed = false;
  for (int round = 0; round < 20 && !was_killed; ++round) {
    run(bake);
    was_killed = kill_while_writing(scratch / "out");
  }
  ASSERT_TRUE(was_killed);
  auto left = snapshot(scratch / "out");
  std::erase_if(left, [](const auto& file) { return file.first.ends_with(".part"); });
  const int verdict = scratch.run("verify out").code;

  run("collapse hut.glb --frames 4 -o old");
  io::Child whole(VATBAKE_PROGRAM, bake_into(scratch / "new", 4000));
  ASSERT_EQ(outcome_of(whole).code, 0);
  EXPECT_EQ(verdict == 0, left == snapshot(scratch / "old") || left == snapshot(scratch / "new"));
  run(bake);
  run("verify out");
}

TEST_F(AnySystem, ABakeWaitsForAnotherThatIsWritingToItsFolder) {
  std::filesystem::create_directory(scratch / "out");
  std::optional<io::FolderLock> lock(scratch / "out");
  io::Child waiting(VATBAKE_PROGRAM, bake_into(scratch / "out", 4));
  run("collapse hut.glb --frames 400 -o elsewhere");  // far longer than the one that waits
  std::this_thread::sleep_for(200ms);
  ASSERT_FALSE(waiting.poll());
  EXPECT_FALSE(std::filesystem::exists(scratch / "out/hut_vat.vat.json"));
  lock.reset();
  EXPECT_EQ(outcome_of(waiting).code, 0);
}

TEST_F(AnySystem, ABatchStopsAJobAtItsTimeLimit) {
  scratch.write("slow.toml",
                "kind = 'collapse'\ninput = 'hut.glb'\noutput = 'out'\nframes = 16000\n"
                "pieces = 500");
  const auto report = nlohmann::json::parse(scratch.run("run slow.toml --timeout 1 --json").out);
  EXPECT_EQ(report["jobs"][0]["failure"], "timeout") << report;
  EXPECT_GT(report["jobs"][0]["peak_memory_mib"], 0);
}

TEST_F(AnySystem, TwoSavesInOneSecondHaveDifferentTimes) {
  std::set<std::filesystem::file_time_type> times;
  for (int i = 0; i < 3; ++i) {
    std::this_thread::sleep_for(30ms);
    times.insert(io::write_time(scratch.write("a.txt", "a")));
  }
  EXPECT_EQ(times.size(), 3);
  EXPECT_LT(std::chrono::abs(std::filesystem::file_time_type::clock::now() - *times.begin()), 1min);
}

TEST_F(AnySystem, ADroppedModelIsBakedBesideItselfWithAPreview) {
  scratch.write("art/old hut.glb", io::read_file(model));
  const nlohmann::json report = run("'art/old hut.glb' hut.glb --no-browser");
  EXPECT_EQ(report["command"], "drop");
  EXPECT_EQ(run("verify 'art/old hut_vat' hut_vat")["bakes"].size(), 2);
  EXPECT_THAT(io::read_file(scratch / "art/old hut_vat/preview.html"), HasSubstr("<canvas"));

  scratch.write("hound.glb", io::read_file(source_file("samples/hound/hound.glb")));
  run("hound.glb --no-browser");
  EXPECT_EQ(nlohmann::json::parse(io::read_file(scratch / "hound_vat/hound_vat.vat.json"))["mode"],
            run("pack hound.glb -o packed")["mode"]);
}

TEST_F(AnySystem, PowerShellIsToldTheCommandsFlagsAndChoices) {
  const std::string script = scratch.run("describe powershell").out;
  EXPECT_THAT(script, HasSubstr("'collapse --floor' = 'bowl ground none'\n"));
  EXPECT_THAT(script, has_pattern("'run' = '--help [^']*--watch"));
}

struct Windows : AnySystem {
  void SetUp() override {  // NOLINT(readability-identifier-naming): GoogleTest's
    if (!on_windows) GTEST_SKIP() << "Only Windows has this rule. Run ./dev test --windows.";
  }
};

TEST_F(Windows, ANameThatItWouldMisreadIsRefused) {
  for (const auto& [flags, cause] :
       std::map<std::string, std::string>{{"-o nul", "for a device"},
                                          {"-o out --name Aux", "for a device"},
                                          {"-o com1.x/out", "for a device"},
                                          {"-o out./a", "drops a dot"},
                                          {"-o out:stream", "allows none of"}}) {
    const Outcome outcome = scratch.run("collapse hut.glb --frames 4 " + flags);
    EXPECT_NE(outcome.code, 0) << flags;
    EXPECT_THAT(outcome.err, HasSubstr(cause)) << flags;
  }
  EXPECT_THAT(io::fault_of_path(R"(\\server\share\out)"), HasSubstr("drive letter"));
  run("collapse hut.glb --frames 4 -o console --name com10");
}

TEST_F(Windows, NamesThatDifferOnlyInCaseAreOneFile) {
  EXPECT_THAT(scratch.run("fracture hut.glb -o HUT.glb").err, HasSubstr("is an input"));
  run("collapse hut.glb --frames 4 -o out --name wall");
  EXPECT_THAT(codes_in(run("collapse hut.glb --frames 4 -o out --name WALL")),
              testing::Not(Contains("leftover_files")));
  run("verify out");
  scratch.write("a.toml", "kind = 'fracture'\ninput = 'hut.glb'\noutput = 'дом.glb'");
  scratch.write("b.toml", "kind = 'fracture'\ninput = 'hut.glb'\noutput = 'Дом.glb'");
  EXPECT_THAT(scratch.run("run a.toml b.toml").err, HasSubstr("would both write"));
  const std::array twins{io::OutputFile{scratch / "x", "1"}, io::OutputFile{scratch / "X", "2"}};
  EXPECT_THAT(error_of([&] { io::write_files(twins, {}); }), HasSubstr("are one file"));
}

TEST_F(Windows, AFileThatIsHeldOpenSparesTheWholeEarlierBake) {
  run("collapse hut.glb --frames 4 -o out");
  const auto before = snapshot(scratch / "out");
  std::ifstream holder(scratch / "out/hut_vat_rotation.exr");
  const Outcome outcome = scratch.run("collapse hut.glb --frames 5 -o out");
  EXPECT_EQ(outcome.code, 4);
  EXPECT_THAT(outcome.err, HasSubstr("hut_vat_rotation.exr: is open in another program"));
  EXPECT_EQ(snapshot(scratch / "out"), before);
}

TEST_F(Windows, AModelMayNameAFileInTheOldCodePage) {
  scratch.write("m.obj", "mtllib caf\xE9.mtl\nusemtl a\n" +
                             io::read_file(source_file("tests/fixtures/format1/steps.obj")));
  scratch.write("café.mtl", "newmtl a\nKd 1 0 0\n");
  EXPECT_THAT(run("fracture m.obj -o cut.glb")["inputs"].dump(), HasSubstr("café.mtl"));
}

}  // namespace
}  // namespace vatbake::test
