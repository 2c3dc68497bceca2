#include <gtest/gtest.h>

#include "io/files/glob.h"
#include "tests/fuzz/targets.h"
#include "tests/support/files.h"

namespace vatbake::test {
namespace {

// Each folder holds a target's starting points, and what libFuzzer broke it with, named by hash.
TEST(Fuzz, EveryKeptInputIsTakenOrRefused) {
  const std::vector<io::Path> finds = io::glob(source_file("tests/fixtures/fuzz"), "*/*").files;
  ASSERT_FALSE(finds.empty());
  for (const io::Path& path : finds)
    EXPECT_NO_THROW(feed(path.parent_path().filename().string(), io::read_file(path))) << path;
}

}  // namespace
}  // namespace vatbake::test
