// Writing a model back with new clips.
#pragma once

#include "io/model/reader.h"

namespace vatbake::io {

/// A model's file in one piece, for `hand_back`.
struct Original {
  Bytes bytes;               // none if the output is of another format
  bool is_unusable = false;  // it is of the output's format, but cannot be added to
};

/// Reads the file only if `output` names one of the same format.
[[nodiscard]] Original read_original(const Path& path, const Path& output, Inputs& inputs);

struct NewClips {
  std::vector<Clip> clips;   // each replaces the model's clip of that name, or is added
  double fps = 30;           // for a format that needs a key in every frame
  bool has_springs = false;  // the file's own spring bones are baked into them
};

/// The bytes of `output`: the original with those clips, and all else as it was. With no original
/// it is a new file, of only what a Model holds.
[[nodiscard]] Bytes hand_back(Original original, ModelFile file, NewClips added, const Path& output,
                              Notes& notes);

}  // namespace vatbake::io
