// An image of numbers, and not of colours.
#pragma once

#include <Imath/half.h>

#include <vector>

#include "sim/geometry/math.h"

namespace vatbake::io {

struct Texture {
  size_t width = 0;
  size_t height = 0;
  std::vector<Vec4f> texels;  // RGBA, from the top row

  [[nodiscard]] Vec4f& at(size_t x, size_t y) { return texels[y * width + x]; }
  [[nodiscard]] const Vec4f& at(size_t x, size_t y) const { return texels[y * width + x]; }
};

/// The nearest value that a half float holds.
[[nodiscard]] inline float round_to_half(float value) {
  return Imath::half(value);
}

[[nodiscard]] inline Vec4f round_to_half(const Vec4f& texel) {
  return {round_to_half(texel.x), round_to_half(texel.y), round_to_half(texel.z),
          round_to_half(texel.w)};
}

}  // namespace vatbake::io
