#include "io/fbx/materials.h"

#include <fmt/core.h>

#include <map>

#include "io/image/picture.h"

namespace vatbake::io::fbx {
namespace {

/// Engines unpack images by name into one folder, so a name must stand for its content.
std::string file_name(const Image& image) {
  return "image_" + hash_of(image.bytes).substr(5) + extension_for(image);
}

Id add_image(Document& document, const Image& image) {
  const std::string name = file_name(image);
  const Object video = document.add("Video", "Video", name, "Clip");
  video.record.add("Type", "Clip");
  video.record.add("Filename", name);
  video.record.add("RelativeFilename", name);
  video.record.add("Content", Raw{image.bytes});
  return video.id;
}

Id add_texture(Document& document, const TextureMap& map, const Image& image, bool is_for_blender) {
  const std::string name = file_name(image);
  const Object texture = document.add("Texture", "Texture", name);
  texture.record.add("Type", "TextureVideoClip");
  texture.record.add("Version", 202);
  texture.record.add("FileName", name);
  texture.record.add("RelativeFilename", name);
  Record& properties = texture.record.add("Properties70");
  properties.add("P", "UVSet", "KString", "", "", fmt::format("uv{}", map.uv_set));
  set_enum(properties, "WrapModeU", map.sampler.wrap_u == Sampler::clamp ? 1 : 0);
  set_enum(properties, "WrapModeV", map.sampler.wrap_v == Sampler::clamp ? 1 : 0);
  set_vector(properties, "Translation", "Vector",
             {map.offset.x + map.scale.y * std::sin(map.rotation),
              1 - map.offset.y - map.scale.y * std::cos(map.rotation), 0});
  // Blender stores the inverse of the scale and of the turn, and the turn in radians.
  const auto stored = [&](double scale) {
    return is_for_blender && scale != 0 ? 1 / scale : scale;
  };
  set_vector(properties, "Scaling", "Vector", {stored(map.scale.x), stored(map.scale.y), 1});
  if (map.rotation != 0)
    set_vector(properties, "Rotation", "Vector",
               {0, 0, is_for_blender ? -map.rotation : map.rotation / degree});
  return texture.id;
}

Id add_material(Document& document, const Material& material) {
  const Object object = document.add("Material", "Material", material.name);
  object.record.add("Version", 102);
  object.record.add("ShadingModel", "Phong");
  object.record.add("MultiLayer", 0);
  Record& properties = object.record.add("Properties70");
  set_vector(properties, "DiffuseColor", "Color", xyz(material.base_color));
  set_number(properties, "DiffuseFactor", 1);
  set_vector(properties, "EmissiveColor", "Color", material.emissive);
  set_number(properties, "EmissiveFactor", 1);
  set_number(properties, "Opacity", material.alpha_mode == "OPAQUE" ? 1 : material.base_color.w);
  set_number(properties, "ReflectionFactor", material.metallic);
  for (const char* name : {"Shininess", "ShininessExponent"})
    set_number(properties, name, std::pow(10 * (1 - material.roughness), 2));
  return object.id;
}

}  // namespace

std::vector<Id> add_materials(Document& document, const Palette& palette, bool is_for_blender) {
  std::map<std::pair<size_t, bool>, std::pair<Image, Id>> images;
  std::vector<Id> materials;
  for (const Material& material : palette.materials) {
    materials.push_back(add_material(document, material));
    for (const auto& [slot, property] : {std::pair(slot::base_color, "DiffuseColor"),
                                         {slot::normal, "NormalMap"},
                                         {slot::emissive, "EmissiveColor"}}) {
      const TextureMap* map = find_map(material, slot);
      if (map == nullptr) continue;
      // Blender sees through any colour map that has alpha.
      const bool drops_alpha =
          is_for_blender && slot == slot::base_color && material.alpha_mode == "OPAQUE";
      const auto [entry, is_new] = images.try_emplace({map->image, drops_alpha});
      auto& [image, video] = entry->second;
      if (is_new) {
        image = without_webp(palette.images[map->image]);
        if (drops_alpha) image = without_alpha(std::move(image));
        video = add_image(document, image);
      }
      const Id texture = add_texture(document, *map, image, is_for_blender);
      document.connect(video, texture);
      document.connect(texture, materials.back(), property);
    }
  }
  return materials;
}

}  // namespace vatbake::io::fbx
