#include "bake/format/layout.h"

#include <algorithm>
#include <bit>

#include "sim/scene/limits.h"

namespace vatbake::bake {
namespace {

constexpr size_t columns = 1024;
constexpr float row_step = 1.0F / 2048;

}  // namespace

Layout make_layout(size_t pieces, size_t frames, const TextureSettings& settings) {
  const size_t width = std::min(pieces, settings.max_width);
  const size_t rows = (pieces + width - 1) / width;
  enforce(texel_limit, rows * frames, Fault::usage);
  return {pieces, frames, width, rows, settings.order};
}

Texel padded(const Texel& size) {
  return {std::bit_ceil(size.x), std::bit_ceil(size.y)};
}

Vec2f lookup_uv(size_t piece) {
  const size_t row = piece / columns;
  return {(static_cast<float>(piece % columns) + 0.5F) / columns,
          0.5F + static_cast<float>(row) * row_step};
}

std::optional<size_t> piece_of(const Vec2f& uv) {
  if (!(uv.x >= 0 && uv.x < 1 && uv.y >= 0 && uv.y <= 1)) return std::nullopt;
  return static_cast<size_t>(uv.x * columns) +
         columns * static_cast<size_t>(std::round(std::abs(uv.y - 0.5F) / row_step));
}

}  // namespace vatbake::bake
