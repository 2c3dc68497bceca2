#include "io/system.h"

#include <unistd.h>

#include <csignal>

namespace vatbake::io {

uint64_t physical_memory() {
  return static_cast<uint64_t>(sysconf(_SC_PHYS_PAGES)) *
         static_cast<uint64_t>(sysconf(_SC_PAGESIZE));
}

long process_id() {
  return getpid();
}

bool stderr_is_terminal() {
  return isatty(STDERR_FILENO) != 0;
}

void survive_failed_writes() {
  std::signal(SIGXFSZ, SIG_IGN);
  std::signal(SIGPIPE, SIG_IGN);
}

}  // namespace vatbake::io
