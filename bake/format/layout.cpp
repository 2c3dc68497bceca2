#include "bake/format/layout.h"

#include <algorithm>
#include <bit>

#include "sim/core/limits.h"

namespace vatbake::bake {
namespace {

constexpr size_t columns = 1024;
constexpr float row_step = 1.0F / 2048;

size_t rows_of(size_t pieces, size_t width) {
  return (pieces + width - 1) / width;
}

/// Left to itself, it shares the pieces evenly between the fewest rows. If it is to be padded,
/// it is the power of two that pads least.
size_t width_for(size_t pieces, size_t frames, const TextureSettings& settings) {
  if (settings.max_width) return std::min(pieces, *settings.max_width);
  if (pieces <= phone_side) return pieces;
  if (!settings.power_of_two) return rows_of(pieces, rows_of(pieces, phone_side));
  const auto height = [&](size_t width) { return std::bit_ceil(rows_of(pieces, width) * frames); };
  size_t best = phone_side;
  for (size_t width = best / 2; width > 0 && height(width) <= phone_side; width /= 2) {
    if (width * height(width) < best * height(best)) best = width;
  }
  return best;
}

}  // namespace

size_t rows_for(size_t pieces, size_t frames, const TextureSettings& settings) {
  return rows_of(pieces, width_for(pieces, frames, settings));
}

Layout make_layout(size_t pieces, size_t frames, const TextureSettings& settings) {
  const size_t rows = rows_for(pieces, frames, settings);
  enforce(texel_limit, rows * (settings.precision == Precision::byte ? 2 * frames + 1 : frames),
          Fault::usage);
  return {pieces, frames,         width_for(pieces, frames, settings),
          rows,   settings.order, settings.power_of_two};
}

io::Texture blank_texture(const Texel& size, const Layout& layout, const Vec4f& texel) {
  const Texel whole = layout.power_of_two ? padded(size) : size;
  return {whole.x, whole.y, std::vector(whole.x * whole.y, texel)};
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

std::array<Vec2f, 2> weight_uvs(const Vec4f& bones, const Vec4f& weights) {
  const Vec4f codes = bones + Vec4f(0.25) + weights / 2;
  return {{{codes.x, 0.5F + codes.y}, {codes.z, 0.5F + codes.w}}};
}

std::array<Influence, 4> weights_of(const Vec2f& first, const Vec2f& second) {
  const std::array<double, 4> codes{first.x, std::abs(first.y - 0.5), second.x,
                                    std::abs(second.y - 0.5)};
  std::array<Influence, 4> influences;
  double sum = 0;
  for (size_t i = 0; i < 4; ++i) {
    const double bone = std::floor(std::clamp(codes[i], 0.0, 1e9));
    influences[i] = {static_cast<size_t>(bone), std::max(2 * (codes[i] - bone) - 0.5, 0.0)};
    sum += influences[i].weight;
  }
  for (Influence& influence : influences) influence.weight /= sum;
  return influences;
}

}  // namespace vatbake::bake
