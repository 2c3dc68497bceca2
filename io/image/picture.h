// 8-bit pictures: materials' images, and contact sheets.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "io/files/files.h"
#include "sim/scene/material.h"

namespace vatbake::io {

struct Picture {
  int width = 0;
  int height = 0;
  std::vector<std::array<uint8_t, 4>> pixels;  // sRGB and alpha, from the top row
};

[[nodiscard]] std::optional<Picture> decode_picture(std::string_view bytes);
[[nodiscard]] Bytes encode_png(const Picture& picture);

/// In pixels; 0 if it is of a kind that only engines read.
[[nodiscard]] int longer_side(const Image& image);

/// With its dot.
[[nodiscard]] inline std::string extension_for(const Image& image) {
  if (image.mime_type == "image/jpeg") return ".jpg";
  return image.mime_type == "image/webp" ? ".webp" : ".png";
}

/// As it is, or as PNG if it was WebP, which FBX readers and engines do not take.
[[nodiscard]] Image without_webp(Image image);

/// As it is, or as a PNG with no alpha if it could be seen through.
[[nodiscard]] Image without_alpha(Image image);

/// Between sRGB, as colour pickers show it, and linear light. Alpha stays.
[[nodiscard]] Vec4f to_linear(const Vec4f& color);
[[nodiscard]] Vec4f to_srgb(const Vec4f& color);

/// An image that glTF can hold: as it is, or as PNG if it was TGA, BMP or the like.
[[nodiscard]] std::optional<Image> portable_image(std::string name, Bytes bytes);

}  // namespace vatbake::io
