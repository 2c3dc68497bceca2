// Every call to the operating system that the standard library does not cover. A port to another
// system rewrites this folder, and nothing else.
#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace vatbake::io {

[[nodiscard]] uint64_t physical_memory();  // bytes
[[nodiscard]] bool stderr_is_terminal();

/// Makes a write past a file size quota, or into a closed pipe, fail instead of killing us.
void survive_failed_writes();

/// While it lives, Ctrl-C and termination signals are put off, and other writers to the folder
/// must wait for it.
class FolderLock {
 public:
  explicit FolderLock(const std::filesystem::path& folder);
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;
  ~FolderLock();

 private:
  int handle_;
};

struct Exit {
  int code = 0;
  int signal = 0;  // that ended it, if one did
  std::string out;
  std::string err;
};

/// This program, run again. It ends when its parent does, or when this is destroyed.
class Child {
 public:
  explicit Child(std::vector<std::string> arguments);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  /// How it ended, or nothing while it still runs.
  [[nodiscard]] std::optional<Exit> poll();
  [[nodiscard]] uint64_t memory() const;  // bytes, resident

 private:
  using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

  File out_{std::tmpfile(), std::fclose};
  File err_{std::tmpfile(), std::fclose};
  int id_ = 0;
};

}  // namespace vatbake::io
