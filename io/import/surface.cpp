#include "io/import/surface.h"

#include "io/image/picture.h"

namespace vatbake::io {
namespace {

float within_unit(double value) {
  return std::isfinite(value) ? static_cast<float>(std::clamp(value, 0.0, 1.0)) : 1.0F;
}

LooseMap* first_of(Surface& surface, MapRole role) {
  const auto map = std::ranges::find(surface.maps, role, &LooseMap::role);
  return map == surface.maps.end() ? nullptr : &*map;
}

bool add_map(LooseMap map, std::string_view slot, Material& material, Import& import,
             Palette& palette) {
  const std::optional<size_t> image = import.add_image(palette, map.reference, std::move(map.file));
  if (!image) return false;
  map.placing.slot = slot;
  map.placing.image = *image;
  material.maps.push_back(map.placing);
  return true;
}

std::optional<Picture> picture_of(const LooseMap* map, Import& import) {
  if (map == nullptr) return std::nullopt;
  std::optional<Picture> picture = decode_picture(map->file);
  if (!picture) import.lose_image(map->reference);
  return picture;
}

/// The red of the pixel at that share of the picture's size, or white if there is no picture.
uint8_t grey_at(const std::optional<Picture>& picture, double x, double y) {
  if (!picture) return 255;
  return picture
      ->pixels[static_cast<size_t>(y * picture->height) * static_cast<size_t>(picture->width) +
               static_cast<size_t>(x * picture->width)][0];
}

/// glTF has roughness in green and metalness in blue.
void add_metal_and_roughness(Surface& surface, Material& material, Import& import,
                             Palette& palette) {
  const LooseMap* metal_map = first_of(surface, MapRole::metalness);
  const LooseMap* rough_map = first_of(surface, MapRole::roughness);
  const std::optional<Picture> metal = picture_of(metal_map, import);
  const std::optional<Picture> rough = picture_of(rough_map, import);
  if (!metal && !rough) return;
  const Picture& size =
      !rough || (metal && metal->pixels.size() > rough->pixels.size()) ? *metal : *rough;
  Picture both{size.width, size.height};
  for (int row = 0; row < both.height; ++row) {
    for (int column = 0; column < both.width; ++column) {
      const Vec2 at((column + 0.5) / both.width, (row + 0.5) / both.height);
      both.pixels.push_back({255, grey_at(rough, at.x, at.y), grey_at(metal, at.x, at.y), 255});
    }
  }
  const LooseMap& named = metal ? *metal_map : *rough_map;
  add_map({named.role, named.reference, encode_png(both), named.placing}, slot::metallic_roughness,
          material, import, palette);
  if (metal) material.metallic = 1;
  if (rough) material.roughness = 1;
}

}  // namespace

TextureMap placed_from_below(const Vec2& move, const Vec2& scale, double turn) {
  if (!is_finite(move) || !is_finite(scale) || !std::isfinite(turn)) return {};
  return {.offset = {move.x - scale.y * std::sin(turn), 1 - move.y - scale.y * std::cos(turn)},
          .scale = scale,
          .rotation = turn + 0.0};
}

Material material_of(Surface surface, Import& import, Palette& palette) {
  Material material{.name = surface.name,
                    .base_color = {within_unit(surface.color.x), within_unit(surface.color.y),
                                   within_unit(surface.color.z), within_unit(surface.opacity)},
                    .metallic = within_unit(surface.metalness),
                    .roughness = within_unit(surface.roughness)};
  const auto add = [&](MapRole role, std::string_view slot) {
    const LooseMap* map = first_of(surface, role);
    return map != nullptr && add_map(*map, slot, material, import, palette);
  };
  if (add(MapRole::color, slot::base_color)) material.base_color = {1, 1, 1, material.base_color.w};
  add(MapRole::normal, slot::normal);
  const Vec3& glow = surface.emission;
  const double strength = std::max({1.0, glow.x, glow.y, glow.z});
  material.emissive = {within_unit(glow.x / strength), within_unit(glow.y / strength),
                       within_unit(glow.z / strength)};
  if (add(MapRole::emission, slot::emissive)) material.emissive = Vec3f(1);
  if (strength > 1 && std::isfinite(strength)) {
    material.other_json = fmt::format(
        R"({{"extensions":{{"KHR_materials_emissive_strength":{{"emissiveStrength":{}}}}}}})",
        strength);
  }
  add(MapRole::occlusion, slot::occlusion);
  add_metal_and_roughness(surface, material, import, palette);

  const LooseMap* color = first_of(surface, MapRole::color);
  const LooseMap* opacity = first_of(surface, MapRole::opacity);
  const bool color_has_alpha =
      color != nullptr && opacity != nullptr && color->reference == opacity->reference;
  if (material.base_color.w < 1 || color_has_alpha) material.alpha_mode = "BLEND";
  if ((opacity != nullptr && !color_has_alpha) || first_of(surface, MapRole::other) != nullptr)
    import.with_foreign_maps.push_back(material.name);
  return material;
}

}  // namespace vatbake::io
