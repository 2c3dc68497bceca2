// Another program, with its output captured.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace vatbake::io {

struct Exit {
  int code = 0;
  int signal = 0;  // that ended it, if one did
  std::string out;
  std::string err;
};

/// It ends when its parent does, and is killed when this is destroyed.
class Child {
 public:
  Child(const std::filesystem::path& program, std::vector<std::string> arguments);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  /// How it ended, or nothing while it still runs.
  [[nodiscard]] std::optional<Exit> poll();
  [[nodiscard]] uint64_t memory() const;  // bytes, resident

 private:
  struct Process;

  std::unique_ptr<Process> process_;
};

}  // namespace vatbake::io
