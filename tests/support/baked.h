// A fixture for tests that run the program and then look at what it baked.
#pragma once

#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "sim/scene/motion.h"
#include "tests/support/files.h"

namespace vatbake::test {

struct Baking : testing::Test {
  Scratch scratch;

  /// Expects it to succeed, and gives its report.
  nlohmann::json run(const std::string& arguments);

  /// Bakes into the folder "out", and reads the motion back from its files.
  Motion motion_of(const std::string& arguments);
  [[nodiscard]] Motion motion_in(const io::Path& folder) const;
};

[[nodiscard]] std::vector<std::string> codes_in(const nlohmann::json& report);

[[nodiscard]] inline Vec3 center_at(const Motion& motion, size_t piece, size_t frame) {
  return motion.pivots[piece] + Vec3(motion.at(piece, frame).offset);
}

/// None if there is no corpus.
[[nodiscard]] std::vector<io::Path> corpus_buildings();

}  // namespace vatbake::test
