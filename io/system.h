// Every call to the operating system that the standard library does not cover.
#pragma once

#include <cstdint>

namespace vatbake::io {

[[nodiscard]] uint64_t physical_memory();  // bytes
[[nodiscard]] long process_id();
[[nodiscard]] bool stderr_is_terminal();

/// Makes a write past a file size quota, or into a closed pipe, fail instead of killing us.
void survive_failed_writes();

}  // namespace vatbake::io
