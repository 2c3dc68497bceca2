#include <cstdint>
#include <cstdlib>

#include "sim/core/parallel.h"
#include "tests/fuzz/targets.h"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t size) {
  static const char* target = std::getenv("VATBAKE_FUZZ");  // NOLINT(concurrency-mt-unsafe): once
  vatbake::with_threads(1, [&] {
    vatbake::test::feed(target == nullptr ? "" : target,
                        {reinterpret_cast<const char*>(bytes), size});
  });
  return 0;
}
