// Where a piece's texels are, and how a vertex names its piece. See docs/reference/format.md.
#pragma once

#include <cstddef>
#include <optional>

#include "bake/format/encoding.h"
#include "sim/scene/deform.h"

namespace vatbake::bake {

/// What a column of the textures is: a piece, a distinct vertex or a bone.
enum class Mode { rigid, vertex, bone };

inline constexpr std::array<std::string_view, 3> mode_names{"rigid", "vertex", "bone"};

enum class Order { frame_rows, piece_rows };

inline constexpr size_t phone_side = 4096;  // texels; every phone takes a texture of this size

struct TextureSettings {
  Precision precision = Precision::full;
  Order order = Order::frame_rows;
  std::optional<size_t> max_width;  // texels; more pieces wrap onto further rows
  bool power_of_two = false;
};

using Texel = Imath::Vec2<size_t>;

/// `width` and `rows` describe the frame-rows form in either order.
struct Layout {
  size_t pieces = 0;
  size_t frames = 0;
  size_t width = 0;
  size_t rows = 0;  // a frame
  Order order = Order::frame_rows;
  bool power_of_two = false;  // not in a manifest, as the images show it

  /// From the top left. The pieces texture has only frame 0.
  [[nodiscard]] Texel texel(size_t piece, size_t frame) const {
    return oriented({piece % width, frame * rows + piece / width});
  }

  /// Of an image that holds this many frames, before padding.
  [[nodiscard]] Texel image_size(size_t frame_count) const {
    return oriented({width, frame_count * rows});
  }

 private:
  [[nodiscard]] Texel oriented(const Texel& t) const {
    return order == Order::frame_rows ? t : Texel(t.y, t.x);
  }
};

/// The rows that a frame takes.
[[nodiscard]] size_t rows_for(size_t pieces, size_t frames, const TextureSettings& settings);

/// Fails if the textures would be over the size limit.
[[nodiscard]] Layout make_layout(size_t pieces, size_t frames, const TextureSettings& settings);

[[nodiscard]] Texel padded(const Texel& size);

/// Of that size, with any padding that the layout asks for.
[[nodiscard]] io::Texture blank_texture(const Texel& size, const Layout& layout,
                                        const Vec4f& texel);

/// This code survives half floats, 16-bit integers and v becoming 1 - v. (i + 0.5) / N does not.
[[nodiscard]] Vec2f lookup_uv(size_t piece);
[[nodiscard]] std::optional<size_t> piece_of(const Vec2f& uv);

/// Four bones and their weights, as the UVs of two sets. They survive a flipped v, but not halves.
[[nodiscard]] std::array<Vec2f, 2> weight_uvs(const Vec4f& bones, const Vec4f& weights);
[[nodiscard]] std::array<Influence, 4> weights_of(const Vec2f& first, const Vec2f& second);

}  // namespace vatbake::bake
