// What the readers of the different formats share while one file is read.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "io/import/model_file.h"
#include "io/import/sidecars.h"
#include "sim/core/error.h"
#include "sim/core/notes.h"
#include "sim/scene/model.h"

namespace vatbake::io {

inline constexpr size_t most_uv_sets = 8;

struct Import {
  Bytes bytes;
  std::string extension;
  Sidecars sidecars;
  Notes& notes;

  size_t mended_values = 0;  // normals, tangents, UVs and colours that were unusable
  size_t skipped_lines = 0;  // meshes of points or lines
  std::vector<std::string> lost_images;

  /// Checks a mesh's indices, and gives it sound normals and attributes.
  [[nodiscard]] Mesh sound_mesh(Mesh mesh);

  /// Its index in the palette, or nothing if `file` is empty or not an image.
  std::optional<size_t> add_image(Palette& palette, const std::string& reference, Bytes file);

  /// Makes one note for each kind of thing that was mended or lost.
  void report() const;
};

[[nodiscard]] inline Error damaged(std::string_view how) {
  return {Fault::input, "is damaged or cut short: {}. Export or copy it again.", how};
}

/// `list[index]`, for an index that came from a file.
template <class List, class Index>
auto& checked_at(List& list, Index index, std::string_view what) {
  if (static_cast<size_t>(index) >= list.size()) {
    throw damaged(fmt::format("it refers to {} {}, which it does not have", what, index));
  }
  return list[static_cast<size_t>(index)];
}

}  // namespace vatbake::io
