// Data textures as OpenEXR files.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "io/files/files.h"
#include "io/image/texture.h"
#include "sim/geometry/math.h"

namespace vatbake::io {

enum class ExrType { full, half };

/// A texture, and how its file stored it.
struct ExrFile {
  Texture texture;
  ExrType type = ExrType::full;
  std::string channels;  // their names, joined in the file's order: "ABGR"
  bool compressed = false;
  bool plain_scanlines = true;  // one part, not tiled or deep, all half or all float
};

/// Single-part scanline RGBA with no compression.
[[nodiscard]] Bytes encode_exr(const Texture& texture, ExrType stored);

[[nodiscard]] ExrFile decode_exr(std::string_view bytes);

}  // namespace vatbake::io
