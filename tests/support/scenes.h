// Models that several tests share, and ways to look at results.
#pragma once

#include <gmock/gmock.h>

#include "io/files/files.h"
#include "samples/shapes.h"
#include "sim/core/notes.h"
#include "sim/scene/model.h"

namespace vatbake::test {

/// Touching cubes that stand on the origin, named "block_0" and so on from the bottom.
[[nodiscard]] std::vector<Part> blocks(int across, int high, int deep, double side = 1);

/// A block of that size, cut into touching Voronoi cells.
[[nodiscard]] std::vector<Part> voronoi_block(const Vec3& size, size_t cells, uint64_t seed);

[[nodiscard]] std::vector<Part> moved(std::vector<Part> parts, const Mat4& matrix);
[[nodiscard]] Mesh merged(const std::vector<Part>& parts);
[[nodiscard]] double volume_of(const Mesh& mesh);

[[nodiscard]] Palette plain_palette();
[[nodiscard]] io::Bytes glb_of(std::vector<Part> parts, Palette palette = plain_palette());

/// The first note with that code, or an empty one whose count is 0.
[[nodiscard]] Note note_of(const Notes& notes, std::string_view code);

MATCHER_P2(IsNear, expected, tolerance, "") {  // NOLINT: the macro's own names
  return (Vec3(arg) - expected).length() <= tolerance;
}

}  // namespace vatbake::test
