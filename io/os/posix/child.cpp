#include "io/os/child.h"

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <fstream>

#ifdef __APPLE__
#include <libproc.h>
#else
#include <sys/mman.h>
#include <sys/prctl.h>
#endif

#include "sim/core/error.h"

namespace vatbake::io {
namespace {

std::FILE* nameless_file() {
#ifdef __APPLE__
  return std::tmpfile();
#else
  return fdopen(memfd_create("vatbake", MFD_CLOEXEC), "w+");  // a bare container has no /tmp
#endif
}

std::string contents_of(std::FILE* file) {
  std::fseek(file, 0, SEEK_END);
  std::string text(static_cast<size_t>(std::max(std::ftell(file), 0L)), '\0');
  std::rewind(file);
  text.resize(std::fread(text.data(), 1, text.size(), file));
  return text;
}

}  // namespace

struct Child::Process {
  using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

  File out{nameless_file(), std::fclose};
  File err{nameless_file(), std::fclose};
  pid_t id = 0;  // 0 once it has ended
};

Child::Child(const std::filesystem::path& program, std::vector<std::string> arguments)
    : process_(std::make_unique<Process>()) {
  arguments.insert(arguments.begin(), "vatbake");
  std::vector<char*> pointers;
  for (std::string& argument : arguments) pointers.push_back(argument.data());
  pointers.push_back(nullptr);
  auto& [out, err, id] = *process_;
  id = out && err ? fork() : -1;
  if (id < 0)
    throw Error(Fault::output, "Cannot start a job: {}. Lower -j.",
                std::generic_category().message(errno));
  if (id > 0) return;
#ifndef __APPLE__  // which has no such call, so there a job finishes even if its batch is killed
  prctl(PR_SET_PDEATHSIG, SIGTERM);
#endif
  dup2(fileno(out.get()), STDOUT_FILENO);
  dup2(fileno(err.get()), STDERR_FILENO);
  execv(program.c_str(), pointers.data());
  _exit(127);
}

Child::~Child() {
  if (process_->id == 0) return;
  kill(process_->id, SIGKILL);
  waitpid(process_->id, nullptr, 0);
}

std::optional<Exit> Child::poll() {
  int status = 0;
  if (waitpid(process_->id, &status, WNOHANG) == 0) return std::nullopt;
  process_->id = 0;
  return Exit{WIFEXITED(status) ? WEXITSTATUS(status) : 0,
              WIFSIGNALED(status) ? WTERMSIG(status) : 0, contents_of(process_->out.get()),
              contents_of(process_->err.get())};
}

uint64_t Child::memory() const {
#ifdef __APPLE__
  proc_taskinfo task{};
  proc_pidinfo(process_->id, PROC_PIDTASKINFO, 0, &task, sizeof task);
  return task.pti_resident_size;
#else
  uint64_t reserved = 0;
  uint64_t resident = 0;
  std::ifstream(fmt::format("/proc/{}/statm", process_->id)) >> reserved >> resident;
  return resident * sysconf(_SC_PAGESIZE);
#endif
}

}  // namespace vatbake::io
