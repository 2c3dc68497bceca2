// Any model file to a Model: right-handed, Y up, in metres.
#pragma once

#include "io/files/inputs.h"
#include "io/import/model_file.h"
#include "sim/core/notes.h"

namespace vatbake::io {

enum class UpAxis { from_file, y, z };

struct ReadOptions {
  double scale = 1;               // on top of the file's own unit
  UpAxis up = UpAxis::from_file;  // in place of the file's own axis
};

/// Reads the file and all that it refers to. Every mesh of the result has finite positions, unit
/// normals, and indices in range.
[[nodiscard]] ModelFile read_model(const Path& path, const ReadOptions& options, Inputs& inputs,
                                   Notes& notes);

/// The same for a later file of a sequence, whose polygons are split as the first file's were.
[[nodiscard]] ModelFile read_later_frame(const Path& path, const Origin& first,
                                         const ReadOptions& options, Inputs& inputs, Notes& notes);

/// The same for a file's bytes, and it reads no other file: a bake's mesh must not lead out of its
/// folder. `path` gives the format, and the name in errors.
[[nodiscard]] ModelFile decode_model(Bytes bytes, const Path& path, const ReadOptions& options,
                                     Notes& notes);

}  // namespace vatbake::io
