#include "io/os/system.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <fstream>

#include "sim/core/error.h"

namespace vatbake::io {
namespace {

constexpr std::array stop_signals{SIGINT, SIGTERM, SIGHUP};

std::atomic<int> waiting_signal;
std::array<void (*)(int), stop_signals.size()> usual_handlers;

uint64_t page_size() {
  return static_cast<uint64_t>(sysconf(_SC_PAGESIZE));
}

std::string contents_of(std::FILE* file) {
  std::fseek(file, 0, SEEK_END);
  std::string text(static_cast<size_t>(std::max(std::ftell(file), 0L)), '\0');
  std::rewind(file);
  text.resize(std::fread(text.data(), 1, text.size(), file));
  return text;
}

}  // namespace

uint64_t physical_memory() {
  return static_cast<uint64_t>(sysconf(_SC_PHYS_PAGES)) * page_size();
}

bool stderr_is_terminal() {
  return isatty(STDERR_FILENO) != 0;
}

void survive_failed_writes() {
  std::signal(SIGXFSZ, SIG_IGN);
  std::signal(SIGPIPE, SIG_IGN);
}

// Where a file system has no locks, the manifest's hashes still expose a mix of two bakes.
FolderLock::FolderLock(const std::filesystem::path& folder)
    : handle_(open(folder.empty() ? "." : folder.c_str(), O_RDONLY | O_CLOEXEC)) {
  if (handle_ >= 0) flock(handle_, LOCK_EX);
  for (size_t i = 0; i < stop_signals.size(); ++i)
    usual_handlers[i] = std::signal(stop_signals[i], [](int signal) { waiting_signal = signal; });
}

FolderLock::~FolderLock() {
  if (handle_ >= 0) close(handle_);
  for (size_t i = 0; i < stop_signals.size(); ++i) std::signal(stop_signals[i], usual_handlers[i]);
  if (const int signal = waiting_signal.exchange(0)) std::raise(signal);
}

Child::Child(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), "vatbake");
  std::vector<char*> pointers;
  for (std::string& argument : arguments) pointers.push_back(argument.data());
  pointers.push_back(nullptr);
  id_ = out_ && err_ ? fork() : -1;
  if (id_ < 0)
    throw Error(Fault::output, "Cannot start a job: {}. Lower -j, or free space in /tmp.",
                std::generic_category().message(errno));
  if (id_ > 0) return;
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  dup2(fileno(out_.get()), STDOUT_FILENO);
  dup2(fileno(err_.get()), STDERR_FILENO);
  execv("/proc/self/exe", pointers.data());
  _exit(127);
}

Child::~Child() {
  if (id_ == 0) return;
  kill(id_, SIGKILL);
  waitpid(id_, nullptr, 0);
}

std::optional<Exit> Child::poll() {
  int status = 0;
  if (waitpid(id_, &status, WNOHANG) == 0) return std::nullopt;
  id_ = 0;
  return Exit{WIFEXITED(status) ? WEXITSTATUS(status) : 0,
              WIFSIGNALED(status) ? WTERMSIG(status) : 0, contents_of(out_.get()),
              contents_of(err_.get())};
}

uint64_t Child::memory() const {
  uint64_t reserved = 0;
  uint64_t resident = 0;
  std::ifstream(fmt::format("/proc/{}/statm", id_)) >> reserved >> resident;
  return resident * page_size();
}

}  // namespace vatbake::io
