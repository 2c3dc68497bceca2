#include "io/system.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <fstream>

#include "sim/scene/error.h"

namespace vatbake::io {
namespace {

constexpr std::array stop_signals{SIGINT, SIGTERM, SIGHUP};

std::atomic<const LastWords*> last_words;
std::atomic<int> waiting_signal;
std::array<void (*)(int), stop_signals.size()> usual_handlers;

uint64_t page_size() {
  return static_cast<uint64_t>(sysconf(_SC_PAGESIZE));
}

void say_last_words(int signal) {
  const LastWords* words = last_words.exchange(nullptr);
  if (words == nullptr) {
    std::signal(signal, SIG_DFL);
    std::raise(signal);
    return;
  }
  std::ignore = write(STDERR_FILENO, words->err.data(), words->err.size());
  std::ignore = write(STDOUT_FILENO, words->out.data(), words->out.size());
  _exit(words->code);
}

void catch_crashes() {
  // A stack of its own, as the crash may be that the usual one is full.
  static std::array<char, 1 << 16> spare;
  const stack_t stack{.ss_sp = spare.data(), .ss_size = spare.size()};
  sigaltstack(&stack, nullptr);
  struct sigaction action {};
  action.sa_handler = say_last_words;
  action.sa_flags = SA_ONSTACK;
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT})
    sigaction(signal, &action, nullptr);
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

const LastWords* set_last_words(const LastWords* words) {
  const LastWords* before = last_words.exchange(words);
  if (before == nullptr) catch_crashes();
  return before;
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
