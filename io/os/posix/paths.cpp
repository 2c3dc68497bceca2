#include "io/os/paths.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>

namespace vatbake::io {
namespace {

namespace fs = std::filesystem;

constexpr std::array stop_signals{SIGINT, SIGTERM, SIGHUP};

std::atomic<int> waiting_signal;
std::array<void (*)(int), stop_signals.size()> usual_handlers;

}  // namespace

std::vector<FolderEntry> list_folder(const fs::path& folder) {
  std::vector<FolderEntry> entries;
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(folder.empty() ? "." : folder, ignored)) {
    entries.push_back(
        {entry.path().filename(), entry.is_directory(ignored) && !entry.is_symlink(ignored)});
  }
  return entries;
}

fs::file_time_type write_time(const fs::path& path) {
  std::error_code ignored;
  return fs::last_write_time(path, ignored);
}

void touch(const fs::path& path) {
  std::error_code ignored;
  fs::last_write_time(path, fs::file_time_type::clock::now(), ignored);
}

// Here a path is any bytes, the shell expands wildcards, and an open file can be replaced.

std::string as_path_text(std::string name) {
  return name;
}

fs::path fold_case(const fs::path& path) {
  return path;
}

std::string fault_of_path(const fs::path& /*path*/) {
  return {};
}

std::vector<std::string> expand_wildcards(const std::string& argument) {
  return {argument};
}

bool is_held_open(const fs::path& /*path*/) {
  return false;
}

std::error_code replace_file(const fs::path& from, const fs::path& to) {
  std::error_code failure;
  fs::rename(from, to, failure);
  return failure;
}

// Where a file system has no locks, the manifest's hashes still expose a mix of two bakes.
FolderLock::FolderLock(const fs::path& folder)
    : handle_(open(folder.empty() ? "." : folder.c_str(), O_RDONLY | O_CLOEXEC)) {
  if (handle_ >= 0) flock(static_cast<int>(handle_), LOCK_EX);
  for (size_t i = 0; i < stop_signals.size(); ++i)
    usual_handlers[i] = std::signal(stop_signals[i], [](int signal) { waiting_signal = signal; });
}

FolderLock::~FolderLock() {
  if (handle_ >= 0) close(static_cast<int>(handle_));
  for (size_t i = 0; i < stop_signals.size(); ++i) std::signal(stop_signals[i], usual_handlers[i]);
  if (const int signal = waiting_signal.exchange(0)) std::raise(signal);
}

}  // namespace vatbake::io
