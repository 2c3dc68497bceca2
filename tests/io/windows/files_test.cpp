// What only Windows' own calls can set up.
#include "tests/support/files.h"

#include <gmock/gmock.h>

#include <thread>

#include "io/os/paths.h"
#include "io/os/windows/win32.h"

namespace vatbake::test {
namespace {

TEST(WindowsFiles, OneThatAReaderSharesFullyIsReplaced) {
  Scratch scratch;
  const io::Path path = scratch.write("a.txt", "old");
  io::Handle reader = io::open_handle(path, GENERIC_READ, io::share_all);
  ASSERT_TRUE(reader);
  scratch.write("a.txt", "new");
  reader.reset();
  EXPECT_EQ(io::read_file(path), "new");
  EXPECT_EQ(io::list_folder(scratch / "").size(), 1);
}

TEST(WindowsFiles, OneThatIsHeldForAMomentIsWaitedFor) {
  Scratch scratch;
  const io::Path path = scratch.write("a.txt", "old");
  io::Handle scanner = io::open_handle(path, GENERIC_READ, FILE_SHARE_READ);
  ASSERT_TRUE(scanner);
  const std::jthread lets_go([&] {
    Sleep(200);
    scanner.reset();
  });
  scratch.write("a.txt", "new");
  EXPECT_EQ(io::read_file(path), "new");
}

}  // namespace
}  // namespace vatbake::test
