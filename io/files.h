// Whole files in and out.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>

namespace vatbake::io {

using Path = std::filesystem::path;
using Bytes = std::string;

struct OutputFile {
  Path path;
  Bytes bytes;
};

/// Fails if the file is missing, empty, unreadable or over the size limit.
[[nodiscard]] Bytes read_file(const Path& path);

/// Up to `count` bytes from the start, and none if the file cannot be read.
[[nodiscard]] Bytes read_start(const Path& path, size_t count);

/// Makes the folder and tries a write in it, so that a long job can fail before its work.
void check_writable(const Path& folder);

/// Fails if `path` is one of `inputs`, or is something other than a file.
void check_replaceable(const Path& path, std::span<const Path> inputs);

/// Writes every file under a temporary name, and only then renames them, in order. A failure
/// while writing leaves what was there before. Refuses to replace any of `inputs`.
void write_files(std::span<const OutputFile> files, std::span<const Path> inputs);

/// "xxh3:" and the 64-bit XXH3 hash in hexadecimal.
[[nodiscard]] std::string hash_of(std::string_view bytes);

/// In lower case, with its dot.
[[nodiscard]] std::string extension_of(const Path& path);

/// Whether some system does not allow this character in a file's name.
[[nodiscard]] bool is_forbidden_in_name(char c);

}  // namespace vatbake::io
