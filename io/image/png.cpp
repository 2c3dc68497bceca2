// stb's writer is not used: it cannot name the file's maker, and it makes such data larger.
#include "io/image/png.h"

#include <stb_image.h>
#include <zlib.h>

#include "io/image/picture.h"
#include "sim/core/assert.h"
#include "sim/core/limits.h"

namespace vatbake::io {
namespace {

constexpr float zero_byte = 128;

Bytes big_endian(size_t word) {
  return {static_cast<char>(word >> 24), static_cast<char>(word >> 16),
          static_cast<char>(word >> 8), static_cast<char>(word)};
}

const Bytef* zlib_bytes(const Bytes& bytes) {
  return reinterpret_cast<const Bytef*>(bytes.data());
}

Bytes png_chunk(const char* type, const Bytes& data) {
  const Bytes checked = type + data;
  return big_endian(data.size()) + checked +
         big_endian(crc32_z(0, zlib_bytes(checked), checked.size()));
}

Bytes deflated(const Bytes& bytes) {
  uLongf size = compressBound(bytes.size());
  Bytes packed(size, '\0');
  const int status =
      compress(reinterpret_cast<Bytef*>(packed.data()), &size, zlib_bytes(bytes), bytes.size());
  VATBAKE_ASSERT(status == Z_OK);
  packed.resize(size);
  return packed;
}

enum class PngFilter : char { none = 0, up = 2 };

Bytes filtered_rows(const Texture& texture, PngFilter filter) {
  Bytes rows;
  for (size_t i = 0; i < texture.texels.size(); ++i) {
    if (i % texture.width == 0) rows += static_cast<char>(filter);
    const Vec4f stored = filter == PngFilter::up && i >= texture.width
                             ? texture.texels[i] - texture.texels[i - texture.width]
                             : texture.texels[i] + Vec4f(zero_byte);
    for (int channel = 0; channel < 4; ++channel) {
      VATBAKE_ASSERT(std::abs(texture.texels[i][channel]) < zero_byte);
      rows += static_cast<char>(static_cast<int>(stored[channel]));
    }
  }
  return rows;
}

}  // namespace

Bytes encode_signed_png(const Texture& texture) {
  using namespace std::string_literals;
  // Differences suit rows that are frames, but not rows that are high and low digits in turn.
  const Bytes plain = deflated(filtered_rows(texture, PngFilter::none));
  const Bytes differences = deflated(filtered_rows(texture, PngFilter::up));
  const Bytes& data = differences.size() < plain.size() ? differences : plain;
  const Bytes eight_bit_rgba = "\x08\x06\0\0\0"s;
  return "\x89PNG\r\n\x1a\n" +
         png_chunk("IHDR",
                   big_endian(texture.width) + big_endian(texture.height) + eight_bit_rgba) +
         png_chunk("tEXt", "Comment\0Written by vatbake"s) + png_chunk("IDAT", data) +
         png_chunk("IEND", "");
}

Texture decode_signed_png(std::string_view bytes) {
  int width = 0;
  int height = 0;
  stbi_info_from_memory(reinterpret_cast<const uint8_t*>(bytes.data()),
                        static_cast<int>(bytes.size()), &width, &height, nullptr);
  enforce(texel_limit, static_cast<size_t>(std::max(width, height)));
  const std::optional<Picture> picture = decode_picture(bytes);
  if (!picture) throw Error(Fault::input, "is a damaged PNG. Bake again.");
  Texture texture{static_cast<size_t>(width), static_cast<size_t>(height)};
  for (const auto& [r, g, b, a] : picture->pixels)
    texture.texels.push_back(Vec4f(r, g, b, a) - Vec4f(zero_byte));
  return texture;
}

}  // namespace vatbake::io
