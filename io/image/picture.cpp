#include "io/image/picture.h"

#include <stb_image.h>
#include <stb_image_write.h>
#include <webp/decode.h>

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

Bytes png_of(const void* pixels, int width, int height, int channel_count) {
  Bytes bytes;
  const auto append = [](void* to, void* data, int size) {
    static_cast<Bytes*>(to)->append(static_cast<const char*>(data), static_cast<size_t>(size));
  };
  stbi_write_png_to_func(append, &bytes, width, height, channel_count, pixels,
                         width * channel_count);
  return bytes;
}

}  // namespace

std::optional<Picture> decode_picture(std::string_view bytes) {
  Picture picture;
  const auto* data = reinterpret_cast<const uint8_t*>(bytes.data());
  const bool is_webp = mime_type_of(bytes) == "image/webp";
  const std::unique_ptr<uint8_t, void (*)(void*)> pixels(
      is_webp ? WebPDecodeRGBA(data, bytes.size(), &picture.width, &picture.height)
              : stbi_load_from_memory(data, static_cast<int>(bytes.size()), &picture.width,
                                      &picture.height, nullptr, channels),
      is_webp ? WebPFree : stbi_image_free);
  if (!pixels || picture.width < 1 || picture.height < 1) return std::nullopt;
  picture.pixels.resize(static_cast<size_t>(picture.width) * static_cast<size_t>(picture.height));
  std::memcpy(picture.pixels.data(), pixels.get(), picture.pixels.size() * channels);
  return picture;
}

Bytes encode_png(const Picture& picture) {
  VATBAKE_ASSERT(std::ssize(picture.pixels) == int64_t{picture.width} * picture.height);
  return png_of(picture.pixels.data(), picture.width, picture.height, channels);
}

int longer_side(const Image& image) {
  const std::optional<Picture> picture = decode_picture(image.bytes);
  return picture ? std::max(picture->width, picture->height) : 0;
}

Image without_webp(Image image) {
  if (image.mime_type != "image/webp") return image;
  const std::optional<Picture> picture = decode_picture(image.bytes);
  return picture ? Image{image.name, "image/png", encode_png(*picture)} : image;
}

Image without_alpha(Image image) {
  const std::optional<Picture> picture =
      image.mime_type == "image/png" ? decode_picture(image.bytes) : std::nullopt;
  if (!picture ||
      std::ranges::all_of(picture->pixels, [](const auto& pixel) { return pixel[3] == 255; }))
    return image;
  std::vector<uint8_t> colors;
  for (const auto& pixel : picture->pixels)
    colors.insert(colors.end(), pixel.begin(), pixel.begin() + 3);
  image.bytes = png_of(colors.data(), picture->width, picture->height, 3);
  return image;
}

Vec4f to_linear(const Vec4f& color) {
  const auto each = [](float c) {
    return c <= 0.04045F ? c / 12.92F : static_cast<float>(std::pow((c + 0.055) / 1.055, 2.4));
  };
  return {each(color.x), each(color.y), each(color.z), color.w};
}

Vec4f to_srgb(const Vec4f& color) {
  const auto each = [](float c) {
    return c <= 0.0031308F ? c * 12.92F : static_cast<float>(1.055 * std::pow(c, 1 / 2.4) - 0.055);
  };
  return {each(color.x), each(color.y), each(color.z), color.w};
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
