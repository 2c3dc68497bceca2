// Input that is too large, damaged, or made to do harm.
#include <nlohmann/json.hpp>

#include "io/gltf/writer.h"
#include "sim/core/random.h"
#include "tests/support/files.h"
#include "tests/support/scenes.h"

namespace vatbake::test {
namespace {

using testing::HasSubstr;

// A sanitizer's shadow memory is far larger than any cap.
#ifdef VATBAKE_SANITIZED
constexpr const char* memory_cap = "";
#else
constexpr const char* memory_cap = "-d 700000";
#endif

struct HardInput : testing::Test {
  Scratch scratch;
  nlohmann::json flag =
      nlohmann::json::parse(io::read_file(source_file("tests/fixtures/flag.gltf")));

  void expect_refusal(const std::string& arguments, const std::string& cause) {
    const Outcome outcome = scratch.run(arguments + " -o out --threads 2", memory_cap);
    EXPECT_THAT(outcome.code, testing::AnyOf(2, 3)) << arguments;
    EXPECT_THAT(outcome.err, HasSubstr(cause)) << arguments;
  }

  void write_copies(const std::string& name, const Mesh& mesh, size_t count) {
    Model model = model_of({{"a", mesh}}, plain_palette());
    model.nodes.resize(count, model.nodes[0]);
    scratch.write(name, io::encode_glb(model));
  }

  /// Gives how many of the damaged copies were refused.
  size_t damage(const io::Path& name, const std::string& arguments) {
    const io::Bytes whole = io::read_file(scratch / name);
    Random random(1);
    const auto anywhere = [&] {
      return static_cast<size_t>(random.uniform(0, static_cast<double>(whole.size())));
    };
    size_t refused = 0;
    for (int round = 0; round < 12; ++round) {
      io::Bytes bytes = whole;
      for (int i = 0; i < round % 3 * 4; ++i)
        bytes[anywhere()] = static_cast<char>(random.uniform(-128, 128));
      scratch.write(name, round % 3 == 0 ? bytes.substr(0, anywhere()) : bytes);
      const Outcome outcome = scratch.run(arguments, memory_cap);
      EXPECT_THAT(outcome.code, testing::AnyOf(0, 1, 3)) << name << " in round " << round;
      refused += outcome.code == 0 ? 0 : 1;
    }
    scratch.write(name, whole);
    return refused;
  }
};

TEST_F(HardInput, EachLimitIsRefusedWithItsFigureUnderAMemoryCap) {
  const Mesh cube = samples::box(Vec3(0), Vec3(1));
  write_copies("pieces.glb", cube, 100'001);
  expect_refusal("collapse pieces.glb", "100001 pieces is over the limit of 100000");
  write_copies("triangles.glb", merged(blocks(10, 10, 10)), 1667);
  expect_refusal("collapse triangles.glb", "20004000 triangles is over the limit of 20000000");
  write_copies("few.glb", cube, 10);
  expect_refusal("collapse few.glb --frames 16385", "from 2 to 16384");
  expect_refusal("collapse few.glb --frames 9000 --max-width 5",
                 "18000 texels a side is over the limit of 16384");
  write_copies("many.glb", cube, 16'000);
  expect_refusal("collapse many.glb --frames 16000 --max-width 16000 --max-memory 1G",
                 "over the limit of 1024 MiB");
  std::filesystem::resize_file(scratch.write("huge.fbx", "?"), (uint64_t{2} << 30) + 1);
  expect_refusal("collapse huge.fbx", "2147483649 bytes is over the limit");

  for (size_t i = 2; i < 2000; ++i) {
    flag["nodes"][i]["children"] = {i + 1};
    flag["nodes"][i + 1]["name"] = "link";
  }
  scratch.write("deep.gltf", flag.dump());
  expect_refusal("pack deep.gltf", "levels of nodes is over the limit of 1000");
}

TEST_F(HardInput, DamagedFilesGiveAnExitCodeAndNeverASignal) {
  scratch.write("flag.gltf", flag.dump());
  ASSERT_EQ(scratch.run("pack flag.gltf -o out --name a --fbx").code, 0);
  for (const char* model : {"flag.gltf", "out/a.glb", "out/a.fbx"})
    EXPECT_GE(damage(model, std::string("inspect ") + model), 4);
  for (const char* file : {"out/a_position.exr", "out/a_pieces.exr", "out/a.glb"})
    EXPECT_EQ(damage(file, "verify out"), 12);
  EXPECT_GE(damage("out/a.vat.json", "preview out -o a.html"), 4);
}

TEST_F(HardInput, ABakesMeshCannotLeadOutOfItsFolder) {
  scratch.write("flag.gltf", flag.dump());
  ASSERT_EQ(scratch.run("pack flag.gltf -o out --name a").code, 0);
  scratch.write("secret.bin", io::Bytes(flag["buffers"][0]["byteLength"].get<size_t>(), '\0'));
  flag["buffers"][0]["uri"] = "../secret.bin";
  scratch.write("out/a.glb", flag.dump());
  EXPECT_THAT(scratch.run("verify out").out, HasSubstr("needs ../secret.bin"));
}

TEST_F(HardInput, TheTemporaryFilesOfAKilledBakeGoOnceTheyAreOld) {
  const io::Path young = scratch.write("out/.vatbake-1-0.part", "?");
  const io::Path old = scratch.write("out/.vatbake-2-0.part", "?");
  std::filesystem::last_write_time(old,
                                   std::filesystem::last_write_time(old) - std::chrono::hours(2));
  scratch.write("flag.gltf", flag.dump());
  scratch.run("pack flag.gltf -o out");
  EXPECT_TRUE(std::filesystem::exists(young));
  EXPECT_FALSE(std::filesystem::exists(old));
}

}  // namespace
}  // namespace vatbake::test
