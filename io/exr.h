// Data textures as OpenEXR files.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "io/files.h"
#include "sim/scene/math.h"

namespace vatbake::io {

enum class Precision { full, half };

struct Texture {
  size_t width = 0;
  size_t height = 0;
  std::vector<Vec4f> texels;  // RGBA, from the top row

  [[nodiscard]] Vec4f& at(size_t x, size_t y) { return texels[y * width + x]; }
  [[nodiscard]] const Vec4f& at(size_t x, size_t y) const { return texels[y * width + x]; }
};

/// A texture, and how its file stored it.
struct ExrFile {
  Texture texture;
  Precision precision = Precision::full;
  std::string channels;  // their names, joined in the file's order: "ABGR"
  bool compressed = false;
  bool plain_scanlines = true;  // one part, not tiled or deep, all half or all float
};

/// Single-part scanline RGBA with no compression.
[[nodiscard]] Bytes encode_exr(const Texture& texture, Precision precision);

[[nodiscard]] ExrFile decode_exr(std::string_view bytes);

/// The nearest value that a half float holds.
[[nodiscard]] float round_to_half(float value);
[[nodiscard]] Vec4f round_to_half(const Vec4f& texel);

}  // namespace vatbake::io
