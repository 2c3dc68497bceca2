#include <unistd.h>

#include <array>
#include <csignal>
#include <tuple>

#include "io/os/crash_hook.h"

namespace vatbake::io {
namespace {

void print_report(int /*signal*/) {
  const CrashReport& report = crash_report();
  std::ignore = write(STDERR_FILENO, report.err.data(), report.err.size());
  std::ignore = write(STDOUT_FILENO, report.out.data(), report.out.size());
  _exit(report.code);
}

}  // namespace

void hook_crashes() {
  // The handler gets a stack of its own, as the crash may be that the usual one is full.
  static std::array<char, 1 << 16> spare;
  stack_t stack{};
  stack.ss_sp = spare.data();
  stack.ss_size = spare.size();
  sigaltstack(&stack, nullptr);
  struct sigaction action {};
  action.sa_handler = print_report;
  action.sa_flags = SA_ONSTACK;
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT})
    sigaction(signal, &action, nullptr);
}

}  // namespace vatbake::io
