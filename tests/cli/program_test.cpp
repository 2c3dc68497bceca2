// The program as a shell or a script sees it.
#include <nlohmann/json.hpp>
#include <set>

#include "io/image/picture.h"
#include "tests/support/files.h"
#include "tests/support/scenes.h"
#include "tests/support/system.h"

namespace vatbake::test {
namespace {

using Json = nlohmann::json;
using testing::HasSubstr;
using testing::Not;

struct Program : testing::Test {
  Scratch scratch;
  io::Path model = scratch.write("hut.glb", glb_of(blocks(2, 3, 2)));

  Json run_json(const std::string& arguments) {
    return Json::parse(scratch.run(arguments + " --json").out);
  }
  [[nodiscard]] Json manifest(const io::Path& path) const {
    return Json::parse(io::read_file(scratch / path));
  }

  void expect_failure(const std::string& arguments, int code, const std::string& cause,
                      const std::string& ulimit = "") {
    const Outcome outcome = scratch.run(arguments + " -q --json", ulimit);
    EXPECT_EQ(outcome.code, code) << arguments;
    EXPECT_THAT(outcome.err, has_pattern("^error: [^\n]*\n$")) << arguments;
    EXPECT_THAT(outcome.err, HasSubstr(cause));
    EXPECT_THAT(Json::parse(outcome.out).value("error", ""), HasSubstr(cause));
  }
};

TEST_F(Program, BakesAndVerifiesWithOnlyAModelAndAnOutput) {
  ASSERT_EQ(scratch.run("collapse hut.glb -o out").code, 0);
  EXPECT_THAT(
      snapshot(scratch / "out"),
      testing::ElementsAre(testing::Key("hut_vat.glb"), testing::Key("hut_vat.vat.json"),
                           testing::Key("hut_vat_pieces.exr"), testing::Key("hut_vat_position.exr"),
                           testing::Key("hut_vat_rotation.exr")));
  const Json verdict = run_json("verify out");
  EXPECT_EQ(verdict["ok"], true);
  EXPECT_EQ(verdict["bakes"][0]["pieces"], 12);
  EXPECT_EQ(verdict["bakes"][0]["frames"], 120);

  scratch.write("out/hut_vat_pieces.exr", io::read_file(scratch / "out/hut_vat_position.exr"));
  EXPECT_EQ(scratch.run("verify out").code, 1);
}

TEST_F(Program, BytesDependOnNeitherThreadsNorPaths) {
  scratch.run("collapse hut.glb -o a --threads 1");
  scratch.run("collapse " + model.string() + " -o b/c --threads 2 --max-memory 1G");
  EXPECT_EQ(snapshot(scratch / "a"), snapshot(scratch / "b/c"));
}

TEST_F(Program, FlagsWinOverSetWhichWinsOverTheJobFile) {
  scratch.write("jobs/a.toml",
                "kind = 'collapse'\ninput = '../hut.glb'\noutput = 'out'\nframes = 10\nfps = "
                "10\nseed = 10\n");
  ASSERT_EQ(scratch
                .run("collapse --frames 30 --set frames=20 --set fps=20 --job jobs/a.toml --sweep "
                     "-x --name 7 --power-of-two")
                .code,
            0);
  const Json settings = manifest("jobs/out/7.vat.json")["settings"];
  EXPECT_EQ(settings["frames"], 30);
  EXPECT_EQ(settings["fps"], 20);
  EXPECT_EQ(settings["seed"], 10);
  EXPECT_EQ(settings["sweep.direction"], "-x");
  EXPECT_EQ(settings["texture.power_of_two"], true);
}

TEST_F(Program, PrintsOneTransform) {
  scratch.run("collapse hut.glb -o out --sweep all --kick 0 --floor none --gravity-scale 1");
  const Json transform = run_json("verify out --piece 3 --frame 30")["transform"];
  EXPECT_EQ(transform["name"], "block_3");
  EXPECT_NEAR(transform["offset"][1].get<double>(), -9.81 / 2, 0.005);
  expect_failure("verify out --piece 12 --frame 0", 2, "pieces 0 to 11");
}

TEST_F(Program, EachFailureHasOneMessageAndItsCodeAndSparesTheEarlierBake) {
  scratch.run("collapse hut.glb -o out --name a");
  const auto before = snapshot(scratch / "out");
  scratch.write("empty.glb", "");
  scratch.write("cut.glb", io::read_file(model).substr(0, 900));
  scratch.write("notes.fbx", "This is no model at all, only some text.\n");
  scratch.write("nan.obj", "o brick\nv nan 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
  scratch.write("bad.toml", "\nframs = 3\n");
  const std::string bake = "collapse -o out --name a ";
  expect_failure(bake + "lost.glb", 3, "lost.glb: cannot read: No such file");
  expect_failure(bake + "empty.glb", 3, "empty.glb: is empty");
  expect_failure(bake + "cut.glb", 3, "cut.glb: is damaged or cut short");
  expect_failure(bake + "notes.fbx", 3, "notes.fbx: ");
  expect_failure(bake + "nan.obj", 3, "has a vertex that is not a number");
  expect_failure(bake + "hut.glb --max-memory 1K", 3, "over the limit");
  expect_failure(bake + "hut.glb --frams 3", 2, "Did you mean \"--frames\"");
  expect_failure(bake + "hut.glb --frames 16385", 2, "--frames: frames is 16385");
  expect_failure(bake + "hut.glb --set kick=", 2, "Did you mean kick.strength?");
  expect_failure(bake + "hut.glb --job bad.toml", 2, "bad.toml:2: frams is not a setting");
  expect_failure("collapse hut.glb", 2, "No output given");
  expect_failure("colapse hut.glb", 2, "Did you mean \"collapse\"");
  expect_failure("collapse hut.glb -o hut.glb/out", 4, "cannot write");
  // The limit lets the mesh through and stops a texture, as a disk that fills up would.
  if (!on_windows)
    expect_failure(bake + "hut.glb --frames 2000", 4, "a_position.exr: cannot write", "-f 200");
  EXPECT_EQ(snapshot(scratch / "out"), before);
}

TEST_F(Program, ReplacesItsOwnFilesButNeverAnInputOrAStrangersFile) {
  expect_failure("collapse hut.glb -o . --name hut", 4, "is an input");
  scratch.write("out/hut_vat_rotation.exr", "a day's work");
  expect_failure("collapse hut.glb -o out", 4, "is not from an earlier bake");
  EXPECT_EQ(io::read_file(scratch / "out/hut_vat_rotation.exr"), "a day's work");

  ASSERT_EQ(scratch.run("collapse hut.glb -o again").code, 0);
  std::filesystem::remove(scratch / "again/hut_vat.vat.json");  // as if killed before the end
  EXPECT_EQ(scratch.run("verify again").code, 3);
  EXPECT_EQ(scratch.run("collapse hut.glb -o again --seed 2").code, 0);
  EXPECT_EQ(scratch.run("verify again").code, 0);
}

TEST_F(Program, OddNamesStayText) {
  std::vector<Part> parts = blocks(2, 2, 2);
  parts[0].name = "\"</script>\x1b[2J дом";
  scratch.write("старый дом.glb", glb_of(parts));
  ASSERT_EQ(scratch.run("collapse 'старый дом.glb' -o out").code, 0);
  EXPECT_EQ(manifest("out/старый дом_vat.vat.json")["piece_names"][0], parts[0].name);
  EXPECT_THAT(scratch.run("inspect 'старый дом.glb'").out, Not(HasSubstr("\x1b")));
}

TEST_F(Program, InspectCountsWhatIsThere) {
  const Json found = run_json("inspect hut.glb --exclude block_0 --scale 2");
  EXPECT_EQ(found["mesh_nodes"].size(), 11);
  EXPECT_EQ(found["triangles"], 132);
  EXPECT_EQ(found["open_shells"], 0);
  EXPECT_EQ(found["size"], Json({4, 6, 4}));
}

TEST_F(Program, InitPrintsAJobThatRuns) {
  scratch.write("job.toml", scratch.run("init collapse hut.glb").out);
  EXPECT_EQ(run_json("collapse --job job.toml")["pieces"], 12);
}

TEST_F(Program, TheContactSheetShowsTheBuildingSink) {
  scratch.write("red.glb", glb_of(blocks(2, 3, 2), {{{"red", {1, 0, 0, 1}}}}));
  scratch.run("collapse red.glb -o out --kick 0");  // or the framing would follow the debris
  ASSERT_EQ(scratch.run("preview out -o sheet.png --width 400 --color material").code, 0);
  const io::Picture sheet = io::decode_picture(io::read_file(scratch / "sheet.png")).value();
  ASSERT_EQ(std::pair(sheet.width, sheet.height), std::pair(400, 300));
  const auto top_of_red = [&](int left, int top) {
    for (int i = 0; i < 100 * 100; ++i) {
      const auto& pixel = sheet.pixels[(top + i / 100) * 400 + left + i % 100];
      if (pixel[0] > 2 * pixel[1]) return i / 100;
    }
    return -1;
  };
  EXPECT_THAT(top_of_red(0, 0), testing::AllOf(testing::Ge(0), testing::Lt(15)));
  EXPECT_GT(top_of_red(300, 200), 50);
}

TEST_F(Program, ASheetShowsSeveralBakesAndChosenFramesFromATellingSide) {
  scratch.write("red.glb", glb_of(blocks(1, 1, 12), {{{"red", {1, 0, 0, 1}}}}));
  scratch.run("collapse red.glb -o a --frames 20");
  scratch.run("collapse red.glb -o b --frames 20 --seed 2");
  const auto sheet_of = [&](const std::string& arguments) {
    EXPECT_EQ(scratch.run("preview -o sheet.png --width 300 --color material " + arguments).code,
              0);
    return io::decode_picture(io::read_file(scratch / "sheet.png")).value();
  };
  const auto red_columns = [](const io::Picture& sheet) {
    std::set<size_t> columns;
    for (size_t i = 0; i < sheet.pixels.size(); ++i) {
      if (sheet.pixels[i][0] > 2 * sheet.pixels[i][1]) columns.insert(i % 300);
    }
    return columns.size();
  };
  EXPECT_EQ(sheet_of("a b").height, 2 * 50);
  EXPECT_EQ(sheet_of("a b --frame 0,5,19").height, 2 * 100);
  EXPECT_GT(red_columns(sheet_of("a --frame 0")), 250);
  EXPECT_LT(red_columns(sheet_of("a --frame 0 --camera 90,40")), 50);
  EXPECT_THAT(scratch.run("preview a -o sheet.png --frame 20").err, HasSubstr("from 0 to 19"));
  EXPECT_THAT(scratch.run("preview a b -o page.html").err, HasSubstr("write a .png"));
}

TEST_F(Program, TheFormat1FixtureStillVerifiesAndItsJobStillRuns) {
  const std::string folder = source_file("tests/fixtures/format1").string();
  EXPECT_EQ(scratch.run("verify '" + folder + "'").code, 0);
  EXPECT_EQ(run_json("collapse --job '" + folder + "/steps.toml' -o out")["pieces"], 3);
}

TEST_F(Program, TheSettingsPageIsCurrent) {
  for (const std::string kind : {"collapse", "fracture", "pack", "bones", "cloth"}) {
    EXPECT_THAT(io::read_file(source_file("docs/reference/settings.md")),
                HasSubstr(scratch.run("init --reference " + kind).out))
        << "Run ./dev docs.";
  }
}

TEST_F(Program, CutModelsOfTheCorpusBakeWithAllTheirPieces) {
  if (!corpus()) GTEST_SKIP() << "There is no corpus of real models here.";
  for (const auto& [file, pieces] :
       std::map<std::string, int>{{"jummit_cube_fragments.glb", 8},
                                  {"alenvei_broken_box.gltf --split nodes", 4},
                                  {"keijiro_houdini_rigid_vat.fbx --split uv:1", 64},
                                  {"keijiro_houdini_rigid_vat.fbx --split islands", 64}}) {
    EXPECT_EQ(run_json("collapse -o out " + (*corpus() / "prefractured" / file).string())["pieces"],
              pieces)
        << file;
    EXPECT_EQ(scratch.run("verify out").code, 0) << file;
  }
}

}  // namespace
}  // namespace vatbake::test
