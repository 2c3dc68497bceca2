#include "tests/support/baked.h"

#include "bake/verify/load.h"

namespace vatbake::test {

nlohmann::json Baking::run(const std::string& arguments) {
  const Outcome outcome = scratch.run(arguments + " --json");
  EXPECT_EQ(outcome.code, 0) << arguments << '\n' << outcome.err;
  return nlohmann::json::parse(outcome.out);
}

Motion Baking::motion_of(const std::string& arguments) {
  run(arguments + " -o out");
  return motion_in("out");
}

Motion Baking::motion_in(const io::Path& folder) const {
  const bake::Bake bake = *bake::load_sound_bake(scratch / folder).bake;
  const bake::Layout& layout = bake.manifest.layout;
  Motion motion{bake.manifest.fps, layout.frames};
  for (size_t i = 0; i < layout.pieces; ++i)
    motion.pivots.push_back(pivot_of(bake, i) + bake.manifest.origin);
  for (size_t frame = 0; frame < layout.frames; ++frame) {
    for (size_t i = 0; i < layout.pieces; ++i)
      motion.placements.push_back(stored_placement(bake, i, frame));
  }
  return motion;
}

std::vector<std::string> codes_in(const nlohmann::json& report) {
  std::vector<std::string> codes;
  for (const auto& note : report["notes"]) codes.push_back(note["code"]);
  return codes;
}

std::vector<io::Path> corpus_buildings() {
  std::vector<io::Path> models;
  if (!corpus()) return models;
  for (const auto& entry : std::filesystem::directory_iterator(*corpus() / "buildings")) {
    if (std::ranges::count(std::array{".glb", ".gltf", ".fbx", ".obj"}, entry.path().extension()) >
        0)
      models.push_back(entry.path());
  }
  std::ranges::sort(models);
  return models;
}

}  // namespace vatbake::test
