#include "io/os/windows/win32.h"

namespace vatbake::io {
namespace {

constexpr int children_grace = 4000;  // ms; Windows gives us 5 s once the window is closed

SRWLOCK stop_lock = SRWLOCK_INIT;

bool has_children() {
  JOBOBJECT_BASIC_PROCESS_ID_LIST list{};
  QueryInformationJobObject(children_job(), JobObjectBasicProcessIdList, &list, sizeof list,
                            nullptr);
  return list.NumberOfAssignedProcesses > 0;
}

BOOL WINAPI on_stop(DWORD /*event*/) {
  AcquireSRWLockExclusive(&stop_lock);
  // Our children have had the same event, and may be finishing their own renames.
  for (int waited = 0; waited < children_grace && has_children(); waited += 10) Sleep(10);
  return FALSE;  // the next handler ends the process
}

}  // namespace

Handle open_handle(const std::filesystem::path& path, DWORD access, DWORD sharing, DWORD creation,
                   DWORD flags) {
  HANDLE handle = CreateFileW(path.c_str(), access, sharing, nullptr, creation, flags, nullptr);
  return Handle(handle == INVALID_HANDLE_VALUE ? nullptr : handle);
}

std::error_code last_error() {
  return {static_cast<int>(GetLastError()), std::system_category()};
}

std::wstring to_wide(std::string_view text, UINT code_page) {
  std::wstring wide(text.size(), L'\0');
  const auto size = static_cast<int>(text.size());
  wide.resize(MultiByteToWideChar(code_page, 0, text.data(), size, wide.data(), size));
  return wide;
}

std::string to_utf8(std::wstring_view text) {
  std::string narrow(3 * text.size(), '\0');
  const auto size = static_cast<int>(text.size());
  narrow.resize(WideCharToMultiByte(CP_UTF8, 0, text.data(), size, narrow.data(), 3 * size, nullptr,
                                    nullptr));
  return narrow;
}

void put_off_stop() {
  [[maybe_unused]] static const BOOL is_hooked = SetConsoleCtrlHandler(on_stop, TRUE);
  AcquireSRWLockShared(&stop_lock);
}

void allow_stop() {
  ReleaseSRWLockShared(&stop_lock);
}

HANDLE children_job() {
  static HANDLE job = [] {
    HANDLE made = CreateJobObjectW(nullptr, nullptr);
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
    limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
    SetInformationJobObject(made, JobObjectExtendedLimitInformation, &limits, sizeof limits);
    return made;
  }();
  return job;
}

}  // namespace vatbake::io
