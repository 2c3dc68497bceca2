// What the program has read, and is reading. It is kept for the whole process, so that no reader
// can forget to pass a file on.
#pragma once

#include <functional>
#include <vector>

#include "io/files.h"
#include "io/system.h"
#include "sim/scene/error.h"

namespace vatbake::io {

/// The result depends on this file, or on its not being there.
void note_input(const Path& path);

/// A bake reads the manifest that it replaces, and may read its own result. Those are no inputs.
void note_output(const Path& path);

/// In order of path.
[[nodiscard]] std::vector<Path> noted_inputs();

/// From now on a crash ends the program as an error does, in the words that `say` gives for it.
void report_crashes(std::function<LastWords(const Error&)> say);

/// Libraries crash on some damaged files. While this lives, a crash is put down to that file.
class Suspect {
 public:
  explicit Suspect(const Path& path);
  Suspect(const Suspect&) = delete;
  Suspect& operator=(const Suspect&) = delete;
  ~Suspect();

 private:
  LastWords words_;
  const LastWords* before_ = nullptr;
};

}  // namespace vatbake::io
