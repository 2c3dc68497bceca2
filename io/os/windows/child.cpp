#include "io/os/child.h"

#include "io/os/windows/win32.h"
#include "sim/core/error.h"
// This needs windows.h first.
#include <psapi.h>

#include <random>

namespace vatbake::io {
namespace {

/// So that `CommandLineToArgvW` gives it back: backslashes are doubled only before a quote.
std::wstring in_quotes(std::wstring_view word) {
  std::wstring text = L"\"";
  size_t backslashes = 0;
  for (const wchar_t c : word) {
    if (c == L'"') text.append(backslashes + 1, L'\\');
    backslashes = c == L'\\' ? backslashes + 1 : 0;
    text += c;
  }
  return text.append(backslashes, L'\\') + L'"';
}

/// A child can inherit it. It goes when its last user does, even one that is killed.
Handle temporary_file() {
  std::error_code ignored;
  std::random_device source;
  Handle file = open_handle(std::filesystem::temp_directory_path(ignored) /
                                fmt::format("vatbake-{:08x}{:08x}.tmp", source(), source()),
                            GENERIC_READ | GENERIC_WRITE, share_all, CREATE_NEW,
                            FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE);
  if (file) SetHandleInformation(file.get(), HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
  return file;
}

std::string contents_of(const Handle& file) {
  DWORD size = GetFileSize(file.get(), nullptr);
  std::string text(size, '\0');
  SetFilePointer(file.get(), 0, nullptr, FILE_BEGIN);
  ReadFile(file.get(), text.data(), size, &size, nullptr);
  text.resize(size);
  return text;
}

/// After Ctrl-C a batch must neither start a job nor report the ones that were stopped.
void halt_if_stopping() {
  put_off_stop();
  allow_stop();
}

}  // namespace

struct Child::Process {
  Handle out = temporary_file();
  Handle err = temporary_file();
  Handle handle;
};

Child::Child(const std::filesystem::path& program, std::vector<std::string> arguments)
    : process_(std::make_unique<Process>()) {
  halt_if_stopping();
  std::wstring line = L"vatbake";
  for (const std::string& argument : arguments) line += L' ' + in_quotes(to_wide(argument));
  auto& [out, err, handle] = *process_;
  STARTUPINFOW start{sizeof start};
  start.dwFlags = STARTF_USESTDHANDLES;
  start.hStdOutput = out.get();
  start.hStdError = err.get();
  PROCESS_INFORMATION made{};
  if (!out || !err ||
      !CreateProcessW(program.c_str(), line.data(), nullptr, nullptr, TRUE, CREATE_SUSPENDED,
                      nullptr, nullptr, &start, &made)) {
    throw Error(Fault::output, "Cannot start a job: {}. Lower -j, or free space in %TEMP%.",
                last_error().message());
  }
  handle.reset(made.hProcess);
  for (HANDLE file : {out.get(), err.get()}) SetHandleInformation(file, HANDLE_FLAG_INHERIT, 0);
  AssignProcessToJobObject(children_job(), handle.get());
  ResumeThread(Handle(made.hThread).get());
}

Child::~Child() {
  TerminateProcess(process_->handle.get(), 1);
  WaitForSingleObject(process_->handle.get(), INFINITE);
}

std::optional<Exit> Child::poll() {
  if (WaitForSingleObject(process_->handle.get(), 0) == WAIT_TIMEOUT) return std::nullopt;
  halt_if_stopping();
  DWORD code = 0;
  GetExitCodeProcess(process_->handle.get(), &code);
  return Exit{static_cast<int>(code), 0, contents_of(process_->out), contents_of(process_->err)};
}

uint64_t Child::memory() const {
  PROCESS_MEMORY_COUNTERS counters{};
  GetProcessMemoryInfo(process_->handle.get(), &counters, sizeof counters);
  return counters.WorkingSetSize;
}

}  // namespace vatbake::io
