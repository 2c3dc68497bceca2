#include "io/os/crash.h"

#include <unistd.h>

#include <array>
#include <csignal>
#include <tuple>
#include <utility>

#include "sim/core/assert.h"

namespace vatbake::io {
namespace {

// A signal handler can format nothing, so each report is made beforehand.
std::function<CrashReport(const Error&)> describe_crash;
CrashReport usual_report;
thread_local const CrashReport* blamed_report = nullptr;

void print_report(int /*signal*/) {
  const CrashReport& report = blamed_report == nullptr ? usual_report : *blamed_report;
  std::ignore = write(STDERR_FILENO, report.err.data(), report.err.size());
  std::ignore = write(STDOUT_FILENO, report.out.data(), report.out.size());
  _exit(report.code);
}

}  // namespace

void report_crashes(std::function<CrashReport(const Error&)> describe) {
  VATBAKE_ASSERT(describe != nullptr);
  describe_crash = std::move(describe);
  usual_report =
      describe_crash(Error(Fault::input, "vatbake crashed. Please report it, with the input."));

  // The handler gets a stack of its own, as the crash may be that the usual one is full.
  static std::array<char, 1 << 16> spare;
  const stack_t stack{.ss_sp = spare.data(), .ss_size = spare.size()};
  sigaltstack(&stack, nullptr);
  struct sigaction action {};
  action.sa_handler = print_report;
  action.sa_flags = SA_ONSTACK;
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT})
    sigaction(signal, &action, nullptr);
}

CrashBlame::CrashBlame(const std::filesystem::path& path) : outer_(blamed_report) {
  if (!describe_crash) return;
  report_ = describe_crash(
      Error(Fault::input, "{}: crashed its reader, so it is probably damaged. Export it again.",
            path.string()));
  blamed_report = &report_;
}

CrashBlame::~CrashBlame() {
  blamed_report = outer_;
}

}  // namespace vatbake::io
