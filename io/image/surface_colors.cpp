#include "io/image/surface_colors.h"

namespace vatbake::io {
namespace {

size_t wrapped(double at, int mode, int size) {
  if (mode == Sampler::mirror) at = std::abs(at - 2 * std::round(at / 2));
  if (mode == Sampler::repeat) at -= std::floor(at);
  return std::isfinite(at) ? static_cast<size_t>(std::clamp(at * size, 0.0, size - 1.0)) : 0;
}

Vec4f texel_at(const Picture& picture, const TextureMap& map, const Vec2& uv) {
  const Vec2 scaled = uv * map.scale;
  const double c = std::cos(map.rotation);
  const double s = std::sin(map.rotation);
  const Vec2 at = Vec2(c * scaled.x + s * scaled.y, c * scaled.y - s * scaled.x) + map.offset;
  const auto& pixel =
      picture.pixels[wrapped(at.y, map.sampler.wrap_v, picture.height) * picture.width +
                     wrapped(at.x, map.sampler.wrap_u, picture.width)];
  return to_linear(Vec4f(pixel[0], pixel[1], pixel[2], pixel[3]) / 255);
}

}  // namespace

SurfaceColors::SurfaceColors(const Palette& palette)
    : palette_(palette), pictures_(palette.images.size()) {
  for (const Material& material : palette.materials) {
    const TextureMap* map = find_map(material, slot::base_color);
    if (map != nullptr && !pictures_[map->image])
      pictures_[map->image] = decode_picture(palette.images[map->image].bytes);
  }
}

Vec4f SurfaceColors::at(const Mesh& mesh, const Triangle& triangle, const Vec3& weights) const {
  const Material& material = palette_.materials[triangle.material];
  Vec4f color = material.base_color;
  if (!mesh.color_sets.empty()) color *= blend(mesh.color_sets[0], triangle, weights);
  const TextureMap* map = find_map(material, slot::base_color);
  if (map == nullptr || !pictures_[map->image]) return color;
  return color * texel_at(*pictures_[map->image], *map,
                          blend(mesh.uv_sets[map->uv_set], triangle, weights));
}

}  // namespace vatbake::io
