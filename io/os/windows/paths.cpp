// MinGW's own std::filesystem keeps times to the second, lists no folder whose path is over 260
// characters, sees no links, and takes \\server\share for \server\share.
#include "io/os/paths.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>

#include "io/os/windows/win32.h"
#include "sim/core/names.h"

namespace vatbake::io {
namespace {

namespace fs = std::filesystem;

constexpr DWORD retry_interval = 20;  // ms
constexpr int retries = 100;          // virus scanners and indexers let go of a file within these

bool is_in_use(DWORD error) {
  // A file that is being deleted, or is the target of a rename while open, gives the second.
  return error == ERROR_SHARING_VIOLATION || error == ERROR_ACCESS_DENIED;
}

/// Calls `attempt` until it works, or fails for another cause than a file in use.
template <class Attempt>
bool patiently(Attempt attempt) {
  for (int i = 0; i < retries; ++i) {
    if (attempt()) return true;
    if (!is_in_use(GetLastError())) return false;
    Sleep(retry_interval);
  }
  return attempt();
}

/// With any extension too, such a name opens a device.
bool is_device_name(const std::string& name) {
  std::string stem = lower_case(name.substr(0, name.find('.')));
  stem.erase(stem.find_last_not_of(' ') + 1);
  const bool is_port =
      (matches("com?", stem) || matches("lpt?", stem)) && stem[3] >= '1' && stem[3] <= '9';
  return is_port || stem == "con" || stem == "prn" || stem == "aux" || stem == "nul";
}

bool is_on_server(const fs::path& path) {
  return path.native().find_first_not_of(L"\\/") == 2;
}

std::vector<fs::path> matching_children(const fs::path& folder, const fs::path& pattern) {
  std::vector<fs::path> found;
  for (const FolderEntry& entry : list_folder(folder)) {
    if (!entry.name.native().starts_with(L'.') &&
        matches(fold_case(pattern).string(), fold_case(entry.name).string()))
      found.push_back(folder / entry.name);
  }
  std::ranges::sort(found);
  return found;
}

HANDLE lock_file_in(const fs::path& folder) {
  Handle file;
  do {
    patiently([&] {
      file = open_handle(folder / ".vatbake-lock", GENERIC_WRITE, 0, OPEN_ALWAYS,
                         FILE_FLAG_DELETE_ON_CLOSE);
      return file != nullptr;
    });
  } while (!file && GetLastError() == ERROR_SHARING_VIOLATION);
  return file.release();
}

}  // namespace

std::vector<FolderEntry> list_folder(const fs::path& folder) {
  std::vector<FolderEntry> entries;
  WIN32_FIND_DATAW found;
  HANDLE search = FindFirstFileW((folder / "*").c_str(), &found);
  if (search == INVALID_HANDLE_VALUE) return entries;
  do {
    const std::wstring_view name = found.cFileName;
    // OneDrive's folders are reparse points too, but stand for no other name.
    const bool is_link = (found.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) != 0 &&
                         IsReparseTagNameSurrogate(found.dwReserved0);
    if (name != L"." && name != L"..")
      entries.push_back({name, (found.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) && !is_link});
  } while (FindNextFileW(search, &found));
  FindClose(search);
  return entries;
}

fs::file_time_type write_time(const fs::path& path) {
  using Ticks = std::chrono::duration<int64_t, std::ratio<1, 10'000'000>>;
  WIN32_FILE_ATTRIBUTE_DATA data;
  if (!GetFileAttributesExW(path.c_str(), GetFileExInfoStandard, &data))
    return fs::file_time_type::min();
  const Ticks since_1601(int64_t{data.ftLastWriteTime.dwHighDateTime} << 32 |
                         data.ftLastWriteTime.dwLowDateTime);
#ifdef _MSC_VER
  return fs::file_time_type(since_1601);
#else
  constexpr std::chrono::sys_days start = std::chrono::year(1601) / 1 / 1;
  return std::chrono::file_clock::from_sys(
      std::chrono::system_clock::time_point(since_1601 + start.time_since_epoch()));
#endif
}

void touch(const fs::path& path) {
  FILETIME now;
  GetSystemTimeAsFileTime(&now);
  if (const Handle file = open_handle(path, FILE_WRITE_ATTRIBUTES, share_all))
    SetFileTime(file.get(), nullptr, nullptr, &now);
}

// Older exporters write names in the code page of the machine, which is most likely this one's.
std::string as_path_text(std::string name) {
  if (to_utf8(to_wide(name)) == name) return name;
  UINT code_page = CP_ACP;
  GetLocaleInfoW(LOCALE_SYSTEM_DEFAULT, LOCALE_IDEFAULTANSICODEPAGE | LOCALE_RETURN_NUMBER,
                 reinterpret_cast<wchar_t*>(&code_page), sizeof code_page / sizeof(wchar_t));
  return to_utf8(to_wide(name, code_page));
}

fs::path fold_case(const fs::path& path) {
  std::wstring text = path.native();
  CharUpperBuffW(text.data(), static_cast<DWORD>(text.size()));
  return text;
}

std::string fault_of_path(const fs::path& path) {
  std::error_code ignored;
  if (is_on_server(path) || (!path.has_root_name() && is_on_server(fs::current_path(ignored))))
    return "is on a network share. Map the share to a drive letter, and use that.";
  for (const fs::path& part : path.relative_path()) {
    const std::string name = part.string();
    if (is_device_name(name))
      return fmt::format("Windows keeps the name {} for a device. Choose another.", name);
    if (name != "." && name != ".." && (name.ends_with('.') || name.ends_with(' ')))
      return "Windows drops a dot or a space from the end of a name. Leave it out.";
    if (name.find_first_of(":\"<>|") != std::string::npos)
      return "Windows allows none of : \" < > | in a name. Leave it out.";
  }
  return {};
}

std::vector<std::string> expand_wildcards(const std::string& argument) {
  if (argument.find_first_of("*?") == std::string::npos || is_on_server(argument))
    return {argument};
  std::vector<fs::path> found{fs::path(argument).root_path()};
  for (const fs::path& part : fs::path(argument).relative_path()) {
    std::vector<fs::path> deeper;
    for (const fs::path& folder : found) {
      if (part.native().find_first_of(L"*?") != std::wstring::npos) {
        std::ranges::copy(matching_children(folder, part), std::back_inserter(deeper));
      } else if (std::error_code ignored; fs::exists(folder / part, ignored)) {
        deeper.push_back(folder / part);
      }
    }
    found = std::move(deeper);
  }
  std::vector<std::string> paths;
  for (const fs::path& path : found) paths.push_back(path.string());
  return paths.empty() ? std::vector{argument} : paths;
}

bool is_held_open(const fs::path& path) {
  return !patiently([&] { return open_handle(path, DELETE, share_all) != nullptr; }) &&
         GetLastError() == ERROR_SHARING_VIOLATION;
}

std::error_code replace_file(const fs::path& from, const fs::path& to) {
  const auto move = [](const fs::path& a, const fs::path& b) {
    return MoveFileExW(a.c_str(), b.c_str(), MOVEFILE_REPLACE_EXISTING) != 0;
  };
  if (move(from, to)) return {};
  // A file that a reader shares fully cannot be replaced, but can be moved out of the way. One that
  // is read-only stays, as that is how Perforce marks what is not checked out.
  const fs::path aside = fs::path(from).replace_extension(".old.part");
  const bool is_aside =
      (GetFileAttributesW(to.c_str()) & FILE_ATTRIBUTE_READONLY) == 0 && move(to, aside);
  const std::error_code failure =
      patiently([&] { return move(from, to); }) ? std::error_code() : last_error();
  if (is_aside && failure) move(aside, to);
  if (is_aside && !failure) DeleteFileW(aside.c_str());
  return failure;
}

// Where the lock's file cannot be made, nor can any other, and that gives the better error.
FolderLock::FolderLock(const fs::path& folder)
    : handle_(reinterpret_cast<intptr_t>(lock_file_in(folder))) {
  put_off_stop();
}

FolderLock::~FolderLock() {
  if (handle_ != 0) CloseHandle(reinterpret_cast<HANDLE>(handle_));
  allow_stop();
}

}  // namespace vatbake::io
