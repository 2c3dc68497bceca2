// Finds the files that a model refers to.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "io/files/inputs.h"

namespace vatbake::io {

/// `folder / relative`, spelled as on the disk where only its case differs.
[[nodiscard]] Path in_any_case(Path folder, const Path& relative);

struct Sidecars {
  Path folder;               // the model's
  Inputs* inputs = nullptr;  // notes each place that is tried; with none, nothing is found

  /// Models carry paths from the artist's machine, often Windows. This tries the path as it is,
  /// then ever shorter tails of it beside the model and in its `textures` folder, in any case.
  /// Last it tries the folders beside the model's own that the path names, or that have a usual
  /// name.
  [[nodiscard]] std::optional<Path> find(std::string_view reference) const;

  /// The bytes of what `find` finds, or none.
  [[nodiscard]] Bytes read(std::string_view reference) const;
};

}  // namespace vatbake::io
