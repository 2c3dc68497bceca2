#include "bake/export/kits/surfaces.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <utility>

#include "bake/export/kits/meshes.h"
#include "io/image/picture.h"

namespace vatbake::bake {
namespace {

using Json = nlohmann::ordered_json;

/// One that vatbake carries through unread.
double carried_number(const Material& material, std::string_view pointer, double usual) {
  const Json found =
      Json::parse(material.other_json).value(Json::json_pointer(std::string(pointer)), Json());
  return found.is_number() ? found.get<double>() : usual;
}

/// The set, and then two rows of three, by the rule of KHR_texture_transform.
Json placement_json(const TextureMap& map, size_t last_uv_set) {
  const double cosine = std::cos(map.rotation);
  const double sine = std::sin(map.rotation);
  return {map.uv_set <= last_uv_set ? map.uv_set : 0,
          cosine * map.scale.x,
          sine * map.scale.y,
          map.offset.x,
          0 - sine * map.scale.x,
          cosine * map.scale.y,
          map.offset.y};
}

}  // namespace

Palette engine_palette(const Bake& bake) {
  Palette palette = engine_model(model_of({{"", bake.mesh}}, bake.palette)).palette;
  for (const Model& model : bake.more_meshes) {
    for (Material material : engine_model(model).palette.materials) {
      if (std::ranges::count(palette.materials, material.name, &Material::name) > 0) continue;
      const std::vector<Image> images = used_palette(model).palette.images;
      for (TextureMap& map : material.maps)
        palette.images.push_back(images[std::exchange(map.image, palette.images.size())]);
      palette.materials.push_back(std::move(material));
    }
  }
  for (Image& image : palette.images) image = io::without_webp(std::move(image));
  return palette;
}

std::string image_name(const std::string& id, const Palette& palette, size_t image) {
  return fmt::format("{}_image{}{}", id, image, io::extension_for(palette.images[image]));
}

Json mapping_json(const Material& material, size_t last_uv_set) {
  Json json{{"alpha_cutoff", carried_number(material, "/alphaCutoff", 0.5)},
            {"normal_scale", carried_number(material, "/normalTexture/scale", 1)},
            {"occlusion_strength", carried_number(material, "/occlusionTexture/strength", 1)}};
  for (const auto& [slot, name] : kit_maps) {
    const TextureMap* map = find_map(material, slot);
    json[fmt::format("{}_uv", name)] =
        placement_json(map == nullptr ? TextureMap() : *map, last_uv_set);
  }
  return json;
}

Json surface_json(const Material& material, const Palette& palette, const std::string& id,
                  size_t last_uv_set) {
  const TextureMap* base = find_map(material, slot::base_color);
  const TextureMap placed = base == nullptr ? TextureMap() : *base;
  const Vec4f& color = material.base_color;
  const double glow =
      carried_number(material, "/extensions/KHR_materials_emissive_strength/emissiveStrength", 1);
  Json json{{"name", material.name},
            {"base_color", {color.x, color.y, color.z, color.w}},
            {"metallic", material.metallic},
            {"roughness", material.roughness},
            {"emissive", json_of(Vec3(material.emissive) * glow)},
            {"alpha_mode", material.alpha_mode},
            {"double_sided", material.double_sided},
            {"uv_scale", {placed.scale.x, placed.scale.y}},
            {"uv_offset", {placed.offset.x, placed.offset.y}}};
  for (const auto& [slot, name] : kit_maps) {
    const TextureMap* map = find_map(material, slot);
    json[fmt::format("{}_map", name)] = map == nullptr ? "" : image_name(id, palette, map->image);
  }
  json.update(mapping_json(material, last_uv_set));
  return json;
}

}  // namespace vatbake::bake
