#include "io/image/picture.h"

#include <stb_image.h>
#include <stb_image_write.h>

#include <cstring>
#include <memory>
#include <utility>

#include "sim/core/assert.h"

namespace vatbake::io {
namespace {

constexpr int channels = 4;

std::string_view mime_type_of(std::string_view bytes) {
  if (bytes.starts_with("\x89PNG")) return "image/png";
  if (bytes.starts_with("\xff\xd8\xff")) return "image/jpeg";
  if (bytes.starts_with("\xabKTX 20")) return "image/ktx2";
  if (bytes.starts_with("RIFF") && bytes.find("WEBP") == 8) return "image/webp";
  return {};
}

}  // namespace

std::optional<Picture> decode_picture(std::string_view bytes) {
  Picture picture;
  const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
      stbi_load_from_memory(reinterpret_cast<const stbi_uc*>(bytes.data()),
                            static_cast<int>(bytes.size()), &picture.width, &picture.height,
                            nullptr, channels),
      stbi_image_free);
  if (!pixels || picture.width < 1 || picture.height < 1) return std::nullopt;
  picture.pixels.resize(static_cast<size_t>(picture.width) * static_cast<size_t>(picture.height));
  std::memcpy(picture.pixels.data(), pixels.get(), picture.pixels.size() * channels);
  return picture;
}

Bytes encode_png(const Picture& picture) {
  VATBAKE_ASSERT(std::ssize(picture.pixels) == int64_t{picture.width} * picture.height);
  Bytes bytes;
  const auto append = [](void* to, void* data, int size) {
    static_cast<Bytes*>(to)->append(static_cast<const char*>(data), static_cast<size_t>(size));
  };
  stbi_write_png_to_func(append, &bytes, picture.width, picture.height, channels,
                         picture.pixels.data(), picture.width * channels);
  return bytes;
}

std::optional<Image> portable_image(std::string name, Bytes bytes) {
  if (const std::string_view type = mime_type_of(bytes); !type.empty()) {
    return Image{std::move(name), std::string(type), std::move(bytes)};
  }
  const std::optional<Picture> picture = decode_picture(bytes);
  if (!picture) return std::nullopt;
  return Image{std::move(name), "image/png", encode_png(*picture)};
}

}  // namespace vatbake::io
