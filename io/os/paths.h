// What differs between file systems, and what a standard library does badly on one of them.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <system_error>
#include <vector>

namespace vatbake::io {

struct FolderEntry {
  std::filesystem::path name;
  bool is_plain_folder = false;  // and not a link to one
};

/// In no fixed order. Empty if the folder cannot be read. An empty path is the working folder.
[[nodiscard]] std::vector<FolderEntry> list_folder(const std::filesystem::path& folder);

/// As finely as the file system keeps it. The earliest time there is, if the file is missing.
[[nodiscard]] std::filesystem::file_time_type write_time(const std::filesystem::path& path);

/// Sets the file's write time to now, if it can.
void touch(const std::filesystem::path& path);

/// A name from inside a model, which need not be UTF-8, as `std::filesystem::path` can take it.
[[nodiscard]] std::string as_path_text(std::string name);

/// The same for any two spellings that this system takes for one, such as `Wall` and `wall`.
[[nodiscard]] std::filesystem::path fold_case(const std::filesystem::path& path);

/// Why this system cannot use the path and what to do, or nothing if it can.
[[nodiscard]] std::string fault_of_path(const std::filesystem::path& path);

/// The paths that a command-line argument with `*` or `?` stands for, where the shell has not
/// already put them in its place. Otherwise, or if nothing matches, the argument itself.
[[nodiscard]] std::vector<std::string> expand_wildcards(const std::string& argument);

/// Whether another program keeps the file from being replaced, and still does after a short wait.
[[nodiscard]] bool is_held_open(const std::filesystem::path& path);

/// Renames a file over any that is there.
[[nodiscard]] std::error_code replace_file(const std::filesystem::path& from,
                                           const std::filesystem::path& to);

/// While it lives, Ctrl-C and termination signals are put off, and other writers to the folder
/// must wait for it.
class FolderLock {
 public:
  explicit FolderLock(const std::filesystem::path& folder);
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;
  ~FolderLock();

 private:
  intptr_t handle_;
};

}  // namespace vatbake::io
