// What the readers of the different formats share while one file is read.
#pragma once

#include <optional>
#include <set>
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
  Path path;
  std::string extension;
  Sidecars sidecars;
  Notes& notes;
  std::span<const Triangulation> first_frames;  // for a later file of a sequence

  size_t mended_values = 0;  // normals, tangents, UVs and colours that were unusable
  size_t skipped_lines = 0;  // meshes of points or lines
  std::vector<std::string> lost_images;
  std::vector<std::string> with_foreign_maps;  // materials
  std::set<std::string> unsupported;           // what would change the result, and is left out
  std::string topology;
  std::vector<Triangulation> triangulations;

  /// Notes how a mesh with a vertex for each corner was triangulated. The best split of a polygon
  /// changes as it bends, so a sequence's later frames take the first one's.
  void settle_triangles(Mesh& mesh);

  /// Adds the indices of a mesh's faces to the hash in `topology`.
  void add_to_topology(std::span<const std::byte> indices);

  /// Checks a mesh's indices, and gives it sound normals and attributes.
  [[nodiscard]] Mesh sound_mesh(Mesh mesh);

  /// Its index in the palette, or nothing if `file` is empty or not an image.
  std::optional<size_t> add_image(Palette& palette, const std::string& reference, Bytes file);

  void lose_image(const std::string& reference);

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
