#include "io/os/system.h"

#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <csignal>

#ifdef __APPLE__
#include <libproc.h>
#else
#include <sys/auxv.h>
#endif
#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace vatbake::io {

uint64_t physical_memory() {
  return static_cast<uint64_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
}

std::filesystem::path this_program() {
#ifdef __APPLE__
  std::array<char, PROC_PIDPATHINFO_MAXSIZE> path{};
  proc_pidpath(getpid(), path.data(), path.size());
  return path.data();
#else
  if (std::filesystem::exists("/proc/self/exe")) return "/proc/self/exe";
  // A bare container has no /proc. NOLINTNEXTLINE(performance-no-int-to-ptr)
  return reinterpret_cast<const char*>(getauxval(AT_EXECFN));
#endif
}

void give_back_freed_memory() {
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

std::vector<std::string> program_arguments(int count, char** words) {
  return {words + 1, words + count};
}

void prepare_output() {
  std::signal(SIGXFSZ, SIG_IGN);
  std::signal(SIGPIPE, SIG_IGN);
}

bool stderr_is_terminal() {
  return isatty(STDERR_FILENO) != 0;
}

void keep_window_open() {}  // a terminal here belongs to its shell

// Without SO_REUSEPORT the port is ours alone. This only lets a restart take it back at once.
void keep_port_private(uintptr_t socket) {
  const int on = 1;
  setsockopt(static_cast<int>(socket), SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
}

}  // namespace vatbake::io
