// What the files of this folder share.
#pragma once

// Before windows.h, which would bring in an older version.
#include <winsock2.h>
// This comment keeps the two in order.
#include <windows.h>

#include <filesystem>
#include <memory>
#include <string>
#include <system_error>

namespace vatbake::io {

struct CloseIt {
  void operator()(HANDLE handle) const { CloseHandle(handle); }
};
using Handle = std::unique_ptr<void, CloseIt>;

constexpr DWORD share_all = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;

/// Null if it fails, with the cause in `GetLastError`. `flags` are those of `CreateFile`.
[[nodiscard]] Handle open_handle(const std::filesystem::path& path, DWORD access, DWORD sharing,
                                 DWORD creation = OPEN_EXISTING, DWORD flags = 0);

[[nodiscard]] std::error_code last_error();

/// Anything that is not a character becomes U+FFFD.
[[nodiscard]] std::wstring to_wide(std::string_view text, UINT code_page = CP_UTF8);
[[nodiscard]] std::string to_utf8(std::wstring_view text);

/// Windows handles Ctrl-C, and the closing of the window, on a thread of their own. That thread
/// waits for each `put_off_stop` to have its `allow_stop`, and no later `put_off_stop` returns.
void put_off_stop();
void allow_stop();

/// Windows kills the processes in this job when we end.
[[nodiscard]] HANDLE children_job();

}  // namespace vatbake::io
