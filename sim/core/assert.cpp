#include "sim/core/assert.h"

#include <fmt/core.h>

#include <stdexcept>

namespace vatbake {

void fail_assertion(const char* condition, const char* file, int line) {
  throw std::logic_error(fmt::format("{}:{} expects that {}", file, line, condition));
}

}  // namespace vatbake
