// What a reader gives back.
#pragma once

#include "io/import/springs.h"
#include "sim/scene/model.h"

namespace vatbake::io {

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
  Springs springs;
};

}  // namespace vatbake::io
