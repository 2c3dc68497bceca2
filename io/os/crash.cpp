#include "io/os/crash.h"

#include <utility>

#include "io/os/crash_hook.h"
#include "sim/core/assert.h"

namespace vatbake::io {
namespace {

// A signal handler can format nothing, so each report is made beforehand.
std::function<CrashReport(const Error&)> describe_crash;
CrashReport usual_report;
thread_local const CrashReport* blamed_report = nullptr;

}  // namespace

const CrashReport& crash_report() {
  return blamed_report == nullptr ? usual_report : *blamed_report;
}

void report_crashes(std::function<CrashReport(const Error&)> describe) {
  VATBAKE_ASSERT(describe != nullptr);
  describe_crash = std::move(describe);
  usual_report =
      describe_crash(Error(Fault::input, "vatbake crashed. Please report it, with the input."));
  hook_crashes();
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
