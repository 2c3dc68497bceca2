// Scratch folders, the program itself, and the files that tests read.
#pragma once

#include <gmock/gmock.h>

#include <map>
#include <optional>
#include <string>

#include "io/files/files.h"
#include "io/model/reader.h"
#include "io/os/child.h"
#include "sim/core/error.h"

namespace vatbake::test {

struct Outcome {
  int code = 0;
  std::string out;
  std::string err;
};

/// A new folder, removed with all that is in it.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  [[nodiscard]] io::Path operator/(const io::Path& name) const { return path_ / name; }
  io::Path write(const io::Path& name, const io::Bytes& bytes);

  /// Runs the built program in this folder. See `run_program`.
  Outcome run(const std::string& arguments, const std::string& ulimit = "");

 private:
  io::Path path_;
};

/// Waits for it to end.
[[nodiscard]] Outcome outcome_of(io::Child& child);

[[nodiscard]] bool contains_pattern(const std::string& text, const std::string& pattern);

/// As `ContainsRegex`, which on Windows knows no brackets and no alternatives.
MATCHER_P(has_pattern, pattern, "") {  // NOLINT(readability-*,modernize-*,misc-*): GoogleTest's
  return contains_pattern(arg, pattern);
}

/// Each file's hash, by name.
[[nodiscard]] std::map<std::string, std::string> snapshot(const io::Path& folder);

[[nodiscard]] io::Path source_file(const io::Path& relative);

/// Other people's models, which are not part of the project: $VATBAKE_CORPUS, or ../shared/corpus.
[[nodiscard]] std::optional<io::Path> corpus();

[[nodiscard]] io::ModelFile read_model(const io::Path& path, Notes& notes,
                                       const io::ReadOptions& options = {});

/// The message of the Error that `work` throws.
template <class Work>
std::string error_of(Work work) {
  try {
    static_cast<void>(work());
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

}  // namespace vatbake::test
