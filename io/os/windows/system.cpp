#include "io/os/system.h"

#include "io/os/browser.h"
#include "io/os/windows/win32.h"
// These need windows.h first.
#include <fcntl.h>
#include <io.h>
#include <shellapi.h>

#include <array>
#include <cstdio>
#include <cstdlib>

namespace vatbake::io {
namespace {

constexpr size_t longest_path = 32'768;  // UTF-16 units

DWORD console_mode(DWORD stream) {
  DWORD mode = 0;
  return GetConsoleMode(GetStdHandle(stream), &mode) ? mode : 0;
}

}  // namespace

uint64_t physical_memory() {
  MEMORYSTATUSEX status{sizeof status};
  GlobalMemoryStatusEx(&status);
  return status.ullTotalPhys;
}

std::filesystem::path this_program() {
  std::wstring path(longest_path, L'\0');
  path.resize(GetModuleFileNameW(nullptr, path.data(), longest_path));
  return path;
}

void give_back_freed_memory() {
  HeapCompact(GetProcessHeap(), 0);
}

// Those of `main` are in the user's code page, which lacks most of the world's letters.
std::vector<std::string> program_arguments(int count, char** /*words*/) {
  wchar_t** words = CommandLineToArgvW(GetCommandLineW(), &count);
  std::vector<std::string> arguments;
  for (int i = 1; i < count; ++i) {
    std::string& word = arguments.emplace_back(to_utf8(words[i]));
    // Explorer and some scripts mark a long path so. The manifest makes that needless.
    if (word.starts_with(R"(\\?\)") && word.find(':') == 5) word.erase(0, 4);
  }
  LocalFree(words);
  return arguments;
}

void prepare_output() {
  _setmode(_fileno(stdout), _O_BINARY);
  _setmode(_fileno(stderr), _O_BINARY);
  SetConsoleMode(GetStdHandle(STD_ERROR_HANDLE),
                 console_mode(STD_ERROR_HANDLE) | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
  // The code page belongs to the console, which outlives us. The jobs of a batch find it set.
  static const UINT usual = GetConsoleOutputCP();
  if (usual != CP_UTF8 && SetConsoleOutputCP(CP_UTF8))
    std::atexit([] { SetConsoleOutputCP(usual); });
}

bool stderr_is_terminal() {
  return (console_mode(STD_ERROR_HANDLE) & ENABLE_VIRTUAL_TERMINAL_PROCESSING) != 0;
}

void keep_window_open() {
  std::array<DWORD, 2> users{};
  if (GetConsoleProcessList(users.data(), 2) != 1 || !stderr_is_terminal()) return;
  // A script's own hidden console has no one to press the key.
  if (console_mode(STD_INPUT_HANDLE) == 0 || !IsWindowVisible(GetConsoleWindow())) return;
  std::fputs("Press Enter to close this window.\n", stderr);
  std::getchar();
}

// On Windows SO_REUSEADDR would let any program take the port over.
void keep_port_private(uintptr_t socket) {
  const BOOL on = TRUE;
  setsockopt(socket, SOL_SOCKET, SO_EXCLUSIVEADDRUSE, reinterpret_cast<const char*>(&on),
             sizeof on);
}

void open_in_browser(std::string address) {
  ShellExecuteW(nullptr, L"open", to_wide(address).c_str(), nullptr, nullptr, SW_SHOWNORMAL);
}

}  // namespace vatbake::io
