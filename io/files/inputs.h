// The files that a result depends on. Whatever reads for a job reads through this.
#pragma once

#include <map>

#include "io/files/files.h"

namespace vatbake::io {

/// Not safe to share between threads.
class Inputs {
 public:
  /// As `read_file`. The file is noted even if reading fails.
  [[nodiscard]] Bytes read(const Path& path);

  /// The result depends on this file, or on its not being there.
  void note(const Path& path);
  void include(const Inputs& more);

  /// In order of path.
  [[nodiscard]] std::vector<Path> paths() const;
  /// Whether each file still has the size and the time that it had when it was first noted.
  [[nodiscard]] bool are_unchanged() const;
  /// Those sizes and times, as text.
  [[nodiscard]] std::string fingerprint() const;

 private:
  std::map<Path, std::string> stamps_;
};

}  // namespace vatbake::io
