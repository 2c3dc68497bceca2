// Whole files in and out.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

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
/// while writing leaves what was there before. Refuses to replace any of `inputs`. Ctrl-C, and
/// other writers to the first file's folder, wait until it is done.
void write_files(std::span<const OutputFile> files, std::span<const Path> inputs);

/// "xxh3:" and the 64-bit XXH3 hash in hexadecimal.
[[nodiscard]] std::string hash_of(std::string_view bytes);

/// The `hash_of` the file's bytes, or nothing if it cannot be read.
[[nodiscard]] std::optional<std::string> hash_of_file(const Path& path);

/// Absolute, with links among its folders followed. A link to a file stays, as it may be repointed.
[[nodiscard]] Path full_path(const Path& path);

/// Sorts them, and drops repeats.
void keep_distinct(std::vector<Path>& paths);

/// Whether any of them is a file that was written between then and now.
[[nodiscard]] bool was_saved_since(std::span<const Path> paths,
                                   std::filesystem::file_time_type then);

/// In lower case, with its dot.
[[nodiscard]] std::string extension_of(const Path& path);

/// Whether some system does not allow this character in a file's name.
[[nodiscard]] bool is_forbidden_in_name(char c);

}  // namespace vatbake::io
