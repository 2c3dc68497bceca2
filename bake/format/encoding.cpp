#include "bake/format/encoding.h"

#include <algorithm>
#include <array>

#include "io/image/exr.h"
#include "io/image/png.h"

namespace vatbake::bake {
namespace {

Vec4f unrounded(const Vec4f& texel) {
  return texel;
}

constexpr std::array encodings{
    Encoding{"float", ".exr", 16, size_t{1} << 24, unrounded,
             [](const io::Texture& texture) { return encode_exr(texture, io::ExrType::full); }},
    Encoding{"half", ".exr", 8, size_t{1} << 11, io::round_to_half,
             [](const io::Texture& texture) { return encode_exr(texture, io::ExrType::half); }},
    Encoding{"byte", ".png", 4, size_t{1} << 14, unrounded, io::encode_signed_png},
};

std::string exr_problem(const io::ExrFile& exr) {
  if (exr.compressed) return "is compressed";
  if (exr.channels != "ABGR") return "has the channels " + exr.channels + ", not RGBA";
  return exr.plain_scanlines ? "" : "is not single-part scanlines of one float type";
}

}  // namespace

const Encoding& encoding_of(Precision precision) {
  return encodings.at(static_cast<size_t>(precision));
}

std::vector<std::string> precision_names() {
  std::vector<std::string> names;
  for (const Encoding& encoding : encodings) names.emplace_back(encoding.name);
  return names;
}

std::optional<Precision> precision_named(std::string_view name) {
  const auto index = std::ranges::find(encodings, name, &Encoding::name) - encodings.begin();
  return index < std::ssize(encodings) ? std::optional(static_cast<Precision>(index))
                                       : std::nullopt;
}

StoredTexture decode_texture(std::string_view bytes) {
  if (io::is_png(bytes)) return {io::decode_signed_png(bytes), Precision::byte};
  io::ExrFile exr = io::decode_exr(bytes);
  std::string problem = exr_problem(exr);
  return {std::move(exr.texture), exr.type == io::ExrType::half ? Precision::half : Precision::full,
          std::move(problem)};
}

}  // namespace vatbake::bake
