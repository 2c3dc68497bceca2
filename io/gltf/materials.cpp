#include "io/gltf/materials.h"

#include <algorithm>
#include <set>

#include "io/files/json.h"
#include "io/gltf/buffers.h"

namespace vatbake::io {
namespace {

using Json = nlohmann::json;
using Pointer = Json::json_pointer;

constexpr const char* transform_extension = "KHR_texture_transform";

/// Removes a key from an object, and gives its value.
template <class T>
T take(Json& object, const char* key, T fallback) {
  T value = object.value(key, fallback);
  object.erase(key);
  return value;
}

/// Every extension keeps to the rule that a map is an object whose key ends in "Texture".
std::set<std::string> slots_in(const Json& material) {
  std::set<std::string> slots;
  const Json flat = material.flatten();
  for (const auto& [path, value] : flat.items()) {
    if (path.ends_with("Texture/index")) slots.insert(path.substr(0, path.rfind('/')));
  }
  return slots;
}

std::optional<size_t> read_image(const GltfFile& file, const Json& texture, Import& import,
                                 Palette& palette) {
  int source = texture.value("source", -1);
  for (const Json& extension : texture.value("extensions", Json::object())) {
    if (source < 0) source = extension.value("source", -1);
  }
  if (source < 0) return std::nullopt;
  const Bytes& bytes = checked_at(file.images, source, "image");
  const Json& image = file.json["images"][static_cast<size_t>(source)];
  const std::string uri = image.value("uri", "data:");
  return import.add_image(
      palette, uri.starts_with("data:") ? image.value("name", "") : file_name_in(uri), bytes);
}

/// Takes from `info` what a TextureMap holds, and leaves the rest, such as a normal map's scale.
std::optional<TextureMap> take_map(const GltfFile& file, Json& info, Import& import,
                                   Palette& palette) {
  const Json& texture =
      checked_at(list_in(file.json, "textures"), take(info, "index", 0), "texture");
  const std::optional<size_t> image = read_image(file, texture, import, palette);
  if (!image) return std::nullopt;
  const Json transform =
      take(info, "extensions", Json::object()).value(transform_extension, Json::object());
  const auto offset = transform.value("offset", std::array{0.0, 0.0});
  const auto scale = transform.value("scale", std::array{1.0, 1.0});
  TextureMap map{.image = *image,
                 .uv_set = transform.value("texCoord", take(info, "texCoord", size_t{0})),
                 .offset = {offset[0], offset[1]},
                 .scale = {scale[0], scale[1]},
                 .rotation = transform.value("rotation", 0.0)};
  if (map.uv_set >= most_uv_sets) throw damaged("a material reads a UV set that cannot exist");
  if (texture.contains("sampler")) {
    const auto& sampler = checked_at(file.model.samplers, texture["sampler"].get<int>(), "sampler");
    map.sampler = {sampler.wrapS, sampler.wrapT, sampler.minFilter, sampler.magFilter};
  }
  return map;
}

/// Engines read only the core values, so those are filled in from the older specular-glossiness
/// ones. Metalness is the one at which both models mirror as much.
void fill_from_specular(Json& json, Import& import) {
  const auto where = "/extensions/KHR_materials_pbrSpecularGlossiness"_json_pointer;
  if (!json.contains(where) || json.contains("/pbrMetallicRoughness/baseColorTexture"_json_pointer))
    return;
  const Json old = json[where];
  const bool has_gloss_map = old.contains("specularGlossinessTexture");
  if (has_gloss_map) import.with_foreign_maps.push_back(json.value("name", ""));
  auto color = old.value("diffuseFactor", std::array{1.0, 1.0, 1.0, 1.0});
  const auto specular = has_gloss_map ? std::array{0.0, 0.0, 0.0}
                                      : old.value("specularFactor", std::array{0.0, 0.0, 0.0});
  constexpr double plastic = 0.04;  // the share of light that anything but a metal mirrors
  const double mirrored = std::ranges::max(specular);
  const double b = std::max({color[0], color[1], color[2]}) * (1 - mirrored) / (1 - plastic) +
                   mirrored - 2 * plastic;
  const double root = std::sqrt(std::max(b * b - 4 * plastic * (plastic - mirrored), 0.0));
  const double metallic = mirrored <= plastic || old.contains("diffuseTexture")
                              ? 0
                              : std::clamp((root - b) / (2 * plastic), 0.0, 1.0);
  for (size_t i = 0; i < 3; ++i) color[i] = mix(color[i], specular[i], metallic * metallic);
  Json& pbr = json["pbrMetallicRoughness"];
  pbr["baseColorFactor"] = color;
  pbr["metallicFactor"] = metallic;
  pbr["roughnessFactor"] = 1 - old.value("glossinessFactor", 1.0) * (has_gloss_map ? 0.5 : 1);
  if (old.contains("diffuseTexture")) pbr["baseColorTexture"] = old["diffuseTexture"];
}

Material read_material(const GltfFile& file, Json json, Import& import, Palette& palette) {
  fill_from_specular(json, import);
  Material material;
  for (const std::string& slot : slots_in(json)) {
    const Pointer where(slot);
    if (std::optional<TextureMap> map = take_map(file, json[where], import, palette)) {
      map->slot = slot;
      material.maps.push_back(*map);
    } else {
      json[where.parent_pointer()].erase(where.back());
    }
  }
  Json& pbr = *json.emplace("pbrMetallicRoughness", Json::object()).first;
  const auto base = take(pbr, "baseColorFactor", std::array{1.0F, 1.0F, 1.0F, 1.0F});
  const auto glow = take(json, "emissiveFactor", std::array{0.0F, 0.0F, 0.0F});
  material.name = take(json, "name", std::string());
  material.base_color = {base[0], base[1], base[2], base[3]};
  material.metallic = take(pbr, "metallicFactor", 1.0);
  material.roughness = take(pbr, "roughnessFactor", 1.0);
  material.emissive = {glow[0], glow[1], glow[2]};
  material.alpha_mode = take(json, "alphaMode", material.alpha_mode);
  material.double_sided = take(json, "doubleSided", false);
  material.other_json = json.dump();
  return material;
}

size_t index_in(Json& list, const Json& item) {
  const auto index = static_cast<size_t>(std::find(list.begin(), list.end(), item) - list.begin());
  if (index == list.size()) list.push_back(item);
  return index;
}

size_t add_texture(Json& document, const TextureMap& map, const Image& image) {
  Json sampler{{"wrapS", map.sampler.wrap_u}, {"wrapT", map.sampler.wrap_v}};
  if (map.sampler.min_filter != Sampler::unset) sampler["minFilter"] = map.sampler.min_filter;
  if (map.sampler.mag_filter != Sampler::unset) sampler["magFilter"] = map.sampler.mag_filter;
  Json texture{{"sampler", index_in(document["samplers"], sampler)}};
  if (image.mime_type == "image/png" || image.mime_type == "image/jpeg") {
    texture["source"] = map.image;
  } else {
    const char* extension =
        image.mime_type == "image/webp" ? "EXT_texture_webp" : "KHR_texture_basisu";
    texture["extensions"][extension]["source"] = map.image;
    index_in(document["extensionsUsed"], extension);
    index_in(document["extensionsRequired"], extension);
  }
  return index_in(document["textures"], texture);
}

void add_material(Json& document, const Material& material, const Palette& palette) {
  Json json = Json::parse(material.other_json);
  const Vec4f& base = material.base_color;
  json["pbrMetallicRoughness"]["baseColorFactor"] = {base.x, base.y, base.z, base.w};
  json["pbrMetallicRoughness"]["metallicFactor"] = material.metallic;
  json["pbrMetallicRoughness"]["roughnessFactor"] = material.roughness;
  json["emissiveFactor"] = {material.emissive.x, material.emissive.y, material.emissive.z};
  json["name"] = valid_utf8(material.name.empty() ? "material" : material.name);
  json["alphaMode"] = material.alpha_mode;
  json["doubleSided"] = material.double_sided;
  for (const TextureMap& map : material.maps) {
    Json& info = json[Pointer(map.slot)];
    info["index"] = add_texture(document, map, palette.images[map.image]);
    info["texCoord"] = map.uv_set;
    if (map.offset == Vec2(0) && map.scale == Vec2(1) && map.rotation == 0) continue;
    info["extensions"][transform_extension] = {{"offset", {map.offset.x, map.offset.y}},
                                               {"scale", {map.scale.x, map.scale.y}},
                                               {"rotation", map.rotation}};
    index_in(document["extensionsUsed"], transform_extension);
  }
  const Json extensions = json.value("extensions", Json::object());
  for (const auto& [name, value] : extensions.items()) index_in(document["extensionsUsed"], name);
  document["materials"].push_back(std::move(json));
}

}  // namespace

Palette read_palette(const GltfFile& file, Import& import) {
  Palette palette;
  for (const Json& json : list_in(file.json, "materials")) {
    Material material = read_material(file, json, import, palette);
    palette.materials.push_back(std::move(material));
  }
  return palette;
}

tinygltf::Model gltf_materials(const Palette& palette) {
  Json document{{"asset", {{"version", "2.0"}}}};
  for (const Material& material : palette.materials) add_material(document, material, palette);
  const std::string text = document.dump();
  tinygltf::Model model;
  std::string error;
  std::string warning;
  if (!tinygltf::TinyGLTF().LoadASCIIFromString(&model, &error, &warning, text.data(),
                                                static_cast<unsigned>(text.size()), "")) {
    throw Error(Fault::input, "a material cannot be written: {}", error);
  }
  return model;
}

}  // namespace vatbake::io
