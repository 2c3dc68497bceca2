#include <csignal>

#include "io/os/crash_hook.h"
#include "io/os/windows/win32.h"

namespace vatbake::io {
namespace {

void print(DWORD stream, const std::string& text) {
  DWORD written = 0;
  WriteFile(GetStdHandle(stream), text.data(), static_cast<DWORD>(text.size()), &written, nullptr);
}

void print_report(int /*signal*/) {
  const CrashReport& report = crash_report();
  print(STD_ERROR_HANDLE, report.err);
  print(STD_OUTPUT_HANDLE, report.out);
  TerminateProcess(GetCurrentProcess(), report.code);
}

LONG WINAPI on_exception(EXCEPTION_POINTERS* /*exception*/) {
  print_report(0);
  return EXCEPTION_EXECUTE_HANDLER;
}

}  // namespace

void hook_crashes() {
  ULONG spare = 1 << 16;  // bytes of stack for the handler, as the crash may be that it is full
  SetThreadStackGuarantee(&spare);
  SetUnhandledExceptionFilter(on_exception);
  std::signal(SIGABRT, print_report);
}

}  // namespace vatbake::io
