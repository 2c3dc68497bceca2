// What the tests need of the operating system, written once in posix/ and once in windows/.
#pragma once

#include <fstream>

#include "io/os/paths.h"
#include "tests/support/files.h"

namespace vatbake::test {

#ifdef _WIN32
inline constexpr bool on_windows = true;
#else
inline constexpr bool on_windows = false;
#endif

/// Runs the built program in `folder`. `arguments` are quoted as for sh. `ulimit` is the arguments
/// of that command, which Windows lacks and ignores.
[[nodiscard]] Outcome run_program(const io::Path& folder, const std::string& arguments,
                                  const std::string& ulimit);

/// With all that is below it. MinGW's `std::filesystem::copy` fails to do this.
inline void copy_folder(const io::Path& from, const io::Path& to) {
  for (const auto& [name, is_folder] : io::list_folder(from)) {
    if (is_folder) {
      std::filesystem::create_directory(to / name);
      copy_folder(from / name, to / name);
    } else {
      std::ofstream(to / name, std::ios::binary)
          << std::ifstream(from / name, std::ios::binary).rdbuf();
    }
  }
}

}  // namespace vatbake::test
