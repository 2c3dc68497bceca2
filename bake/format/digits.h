// Byte textures: numbers as digits from -127 to 127. See docs/reference/format.md.
#pragma once

#include "bake/format/bake.h"

namespace vatbake::bake {

/// Of the image in a file, before any padding.
[[nodiscard]] Texel stored_size(const TextureRole& role, const Layout& layout, Precision precision);

/// The digits that come nearest to the values. 0 and 1 stay exact, and so do pivots.
[[nodiscard]] io::Texture digits_of(const io::Texture& values, const TextureRole& role,
                                    const Layout& layout);

/// What a shader reads from them.
[[nodiscard]] io::Texture values_of(const io::Texture& digits, const TextureRole& role,
                                    const Layout& layout);

/// The file of one of a bake's textures, in the bake's precision.
[[nodiscard]] io::Bytes encode_texture(const Bake& bake, const TextureRole& role);

}  // namespace vatbake::bake
