#include "io/os/browser.h"

#include <fcntl.h>
#include <spawn.h>
#include <unistd.h>

#include <array>
#include <cstdlib>

#ifdef __APPLE__
#include <crt_externs.h>
#endif

namespace vatbake::io {

void open_in_browser(std::string address) {
#ifdef __APPLE__
  std::string program = "open";
  char** environ = *_NSGetEnviron();
#else
  // With no desktop, xdg-open would start a text browser in our own terminal.
  if (secure_getenv("DISPLAY") == nullptr && secure_getenv("WAYLAND_DISPLAY") == nullptr) return;
  std::string program = "xdg-open";
#endif
  const std::array<char*, 3> arguments{program.data(), address.data(), nullptr};
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    posix_spawn_file_actions_addopen(&files, stream, "/dev/null", O_RDWR, 0);
#ifdef __GLIBC__
  posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);  // or it would hold our port
#endif
  // In a group of its own, the browser outlives a Ctrl-C.
  posix_spawnattr_t options;
  posix_spawnattr_init(&options);
  posix_spawnattr_setflags(&options, POSIX_SPAWN_SETPGROUP);
  posix_spawnp(nullptr, program.c_str(), &files, &options, arguments.data(), environ);
  posix_spawnattr_destroy(&options);
  posix_spawn_file_actions_destroy(&files);
}

}  // namespace vatbake::io
