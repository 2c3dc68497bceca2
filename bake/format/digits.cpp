#include "bake/format/digits.h"

#include "sim/core/limits.h"
#include "sim/core/parallel.h"

namespace vatbake::bake {
namespace {

constexpr int largest_digit = 127;
constexpr float base = 2 * largest_digit + 1;
constexpr float largest_pair = largest_digit * (base + 1);
constexpr int least_exponent = -40;
constexpr int lengths_tried = 32;  // more gain little, as shorter quaternions have coarser digits

bool holds_rotations(const TextureRole& role) {
  return role.texture == &Bake::rotation;
}

/// One column of a texture, by frame.
template <class Texture>
auto column_in(Texture& texture, const Layout& layout, size_t column) {
  return [&texture, &layout, column ](size_t frame) -> auto& {
    const Texel texel = layout.texel(column, frame);
    return texture.at(texel.x, texel.y);
  };
}

/// Digits count by their squares, so that the slow start of a fall is as fine as it can be.
Vec4f quaternion_of(const Vec4f& digits) {
  const Vec4f sizes(std::abs(digits.x), std::abs(digits.y), std::abs(digits.z), std::abs(digits.w));
  return (digits * sizes).normalized();
}

/// A shader normalises them, so any length will do, and one of many fits far better than the first.
Vec4f quaternion_digits(const Vec4f& q) {
  const float largest = std::max({std::abs(q.x), std::abs(q.y), std::abs(q.z), std::abs(q.w)});
  Vec4f roots;
  for (int i = 0; i < 4; ++i) roots[i] = std::copysign(std::sqrt(std::abs(q[i]) / largest), q[i]);
  Vec4f best(0);
  float least_miss = std::numeric_limits<float>::infinity();
  for (int top = largest_digit; top > largest_digit - lengths_tried && least_miss > 0; --top) {
    Vec4f digits;
    for (int i = 0; i < 4; ++i) digits[i] = std::round(roots[i] * static_cast<float>(top));
    if (const float miss = (quaternion_of(digits) - q).length2(); miss < least_miss)
      std::tie(best, least_miss) = std::pair(digits, miss);
  }
  return best;
}

void store_rotations(const auto& value, const auto& stored, size_t frames) {
  for (size_t frame = 0; frame < frames; ++frame) {
    const bool is_held = frame > 0 && value(frame) == value(frame - 1);
    stored(frame) = is_held ? stored(frame - 1) : quaternion_digits(value(frame));
    if (frame > 0 && quaternion_of(stored(frame)).dot(quaternion_of(stored(frame - 1))) < 0)
      stored(frame).negate();
  }
}

/// Steps are powers of two, so that a value of few bits is a whole number of them.
void store_numbers(const auto& value, const auto& stored, size_t frames) {
  for (int channel = 0; channel < 4; ++channel) {
    float largest = 0;
    for (size_t frame = 0; frame < frames; ++frame)
      largest = std::max(largest, std::abs(value(frame)[channel]));
    int exponent = least_exponent;
    while (std::ldexp(largest_pair, exponent) < largest) ++exponent;
    stored(0)[channel] = static_cast<float>(exponent);
    for (size_t frame = 0; frame < frames; ++frame) {
      const float steps = std::round(std::ldexp(value(frame)[channel], -exponent));
      const float high = std::round(steps / base);
      stored(2 * frame + 1)[channel] = high;
      stored(2 * frame + 2)[channel] = steps - high * base;
    }
  }
}

Vec4f number_of(const Vec4f& exponents, const Vec4f& high, const Vec4f& low) {
  Vec4f number = high * base + low;
  for (int i = 0; i < 4; ++i) number[i] = std::ldexp(number[i], static_cast<int>(exponents[i]));
  return number;
}

}  // namespace

Texel stored_size(const TextureRole& role, const Layout& layout, Precision precision) {
  const bool is_split = precision == Precision::byte && !holds_rotations(role);
  return layout.image_size(is_split ? 2 * role.frames(layout) + 1 : role.frames(layout));
}

io::Texture digits_of(const io::Texture& values, const TextureRole& role, const Layout& layout) {
  const Texel size = stored_size(role, layout, Precision::byte);
  enforce(texel_limit, std::max(size.x, size.y), Fault::usage);
  io::Texture digits = blank_texture(size, layout, Vec4f(0));
  parallel_for(layout.width * layout.rows, 64, [&](size_t column) {
    const auto value = column_in(values, layout, column);
    const auto stored = column_in(digits, layout, column);
    if (holds_rotations(role)) return store_rotations(value, stored, layout.frames);
    store_numbers(value, stored, role.frames(layout));
  });
  return digits;
}

io::Texture values_of(const io::Texture& digits, const TextureRole& role, const Layout& layout) {
  io::Texture values = blank_texture(role.image_size(layout), layout, {0, 0, 0, 1});
  for (size_t column = 0; column < layout.width * layout.rows; ++column) {
    const auto value = column_in(values, layout, column);
    const auto stored = column_in(digits, layout, column);
    for (size_t frame = 0; frame < role.frames(layout); ++frame) {
      value(frame) = holds_rotations(role)
                         ? quaternion_of(stored(frame))
                         : number_of(stored(0), stored(2 * frame + 1), stored(2 * frame + 2));
    }
  }
  return values;
}

io::Bytes encode_texture(const Bake& bake, const TextureRole& role) {
  const Precision precision = bake.manifest.precision.value();
  const auto encode = encoding_of(precision).encode;
  return precision == Precision::byte
             ? encode(digits_of(bake.*role.texture, role, bake.manifest.layout))
             : encode(bake.*role.texture);
}

}  // namespace vatbake::bake
