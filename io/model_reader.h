// Any model file to a Model: right-handed, Y up, in metres.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "io/files.h"
#include "io/springs.h"
#include "sim/scene/model.h"
#include "sim/scene/notes.h"

namespace vatbake::io {

enum class UpAxis { from_file, y, z };

struct ReadOptions {
  double scale = 1;               // on top of the file's own unit
  UpAxis up = UpAxis::from_file;  // in place of the file's own axis
  bool is_sealed = false;  // reads no other file, as a bake's mesh must not lead out of its folder
};

/// What a file says about its own space.
struct StatedSpace {
  std::optional<double> unit;  // m
  std::string up;              // such as "+z"; empty if it does not say
  Mat4 to_y_up;
};

struct ModelFile {
  Model model;
  std::string format;
  StatedSpace space;
  std::vector<Path> files;  // the model and every file that it brought in
  Springs springs;
};

/// Every mesh of the result has finite positions, unit normals, and indices in range.
[[nodiscard]] ModelFile read_model(const Path& path, const ReadOptions& options, Notes& notes);

}  // namespace vatbake::io
