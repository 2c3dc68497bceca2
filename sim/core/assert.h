// Checks a precondition. A failure is a fault in vatbake, and never in what the user gave it.
#pragma once

namespace vatbake {

/// Throws std::logic_error, which the command line reports as a bug.
[[noreturn]] void fail_assertion(const char* condition, const char* file, int line);

}  // namespace vatbake

/// On in every build, so that the program which is tested is the program which ships. Keep it out
/// of inner loops.
#define VATBAKE_ASSERT(condition) \
  ((condition) ? void() : ::vatbake::fail_assertion(#condition, __FILE__, __LINE__))
