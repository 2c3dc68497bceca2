// Turns a crash into an error message. Signals belong to the whole process, so this is the one
// thing that is set up once for all jobs.
#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "sim/core/error.h"

namespace vatbake::io {

/// What a crash prints, on stdout and stderr, before the program exits with `code`.
struct CrashReport {
  std::string out;
  std::string err;
  int code = 0;
};

/// From now on a crash ends the program as an error does, with the report that `describe` gives.
/// Call it once, before any thread starts.
void report_crashes(std::function<CrashReport(const Error&)> describe);

/// Libraries crash on some damaged files. While this lives, a crash on this thread blames that
/// file.
class CrashBlame {
 public:
  explicit CrashBlame(const std::filesystem::path& path);
  CrashBlame(const CrashBlame&) = delete;
  CrashBlame& operator=(const CrashBlame&) = delete;
  ~CrashBlame();

 private:
  CrashReport report_;
  const CrashReport* outer_;
};

}  // namespace vatbake::io
