// The one owner of how a texture's values are stored in a file.
#pragma once

#include <optional>

#include "io/files/files.h"
#include "io/image/texture.h"

namespace vatbake::bake {

enum class Precision { full, half, byte };

/// That of bytes takes and gives digits, and digits.h turns values into those.
struct Encoding {
  std::string_view name;       // in job files and manifests
  std::string_view extension;  // of its files
  size_t texel_bytes = 0;      // on the GPU
  size_t exact_integers = 0;   // it holds every whole number below this
  Vec4f (*rounded)(const Vec4f& texel);
  io::Bytes (*encode)(const io::Texture& texture);
};

[[nodiscard]] const Encoding& encoding_of(Precision precision);

/// In the order of the enumerators.
[[nodiscard]] std::vector<std::string> precision_names();
[[nodiscard]] std::optional<Precision> precision_named(std::string_view name);

struct StoredTexture {
  io::Texture texture;
  Precision precision = Precision::full;
  std::string problem;  // why engines could misread it, as "is compressed"; empty if it is sound
};

/// Fails if the file is damaged, or of no known encoding.
[[nodiscard]] StoredTexture decode_texture(std::string_view bytes);

}  // namespace vatbake::bake
