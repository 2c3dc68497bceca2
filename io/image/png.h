// Data textures as 8-bit PNG files.
#pragma once

#include "io/files/files.h"
#include "io/image/texture.h"

namespace vatbake::io {

[[nodiscard]] inline bool is_png(std::string_view bytes) {
  return bytes.starts_with("\x89PNG");
}

/// Each value is a whole number from -127 to 127, and is stored with 128 added. So no alpha is 0,
/// under which importers feel free to change the colour.
[[nodiscard]] Bytes encode_signed_png(const Texture& texture);

[[nodiscard]] Texture decode_signed_png(std::string_view bytes);

}  // namespace vatbake::io
