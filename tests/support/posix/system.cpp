#include "tests/support/system.h"

#include "io/os/child.h"

namespace vatbake::test {

Outcome run_program(const io::Path& folder, const std::string& arguments,
                    const std::string& ulimit) {
  const std::string limit = ulimit.empty() ? "" : "ulimit " + ulimit + " && ";
  io::Child shell("/bin/sh", {"-c", fmt::format(R"(cd "$1" && {}exec "$2" {})", limit, arguments),
                              "sh", folder.string(), VATBAKE_PROGRAM});
  return outcome_of(shell);
}

}  // namespace vatbake::test
