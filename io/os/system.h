// The machine, the terminal and the program's own start. Every call to the operating system that
// the standard library does not cover is declared in this folder, and is written once in posix/ and
// once in windows/.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace vatbake::io {

[[nodiscard]] uint64_t physical_memory();  // bytes
[[nodiscard]] std::filesystem::path this_program();

/// A simulation frees many small blocks. The C library would keep them, though the large arrays of
/// the mesh and the textures fit in none.
void give_back_freed_memory();

/// What `main` was given after the program's name, in UTF-8.
[[nodiscard]] std::vector<std::string> program_arguments(int count, char** words);

/// Makes stdout and stderr take UTF-8, plain line ends and escape codes. A write past a file size
/// quota, or into a closed pipe, then fails instead of killing us.
void prepare_output();

/// Whether stderr is a terminal that takes escape codes.
[[nodiscard]] bool stderr_is_terminal();

/// Waits for Enter if the terminal would close with this program, as when a file was dropped on it.
void keep_window_open();

/// Call it before a listening socket is bound, so that no other program can share its port.
void keep_port_private(uintptr_t socket);

}  // namespace vatbake::io
