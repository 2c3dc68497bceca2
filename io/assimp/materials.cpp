#include "io/assimp/materials.h"

#include <assimp/scene.h>

#include <algorithm>
#include <array>

#include "io/image/picture.h"

namespace vatbake::io {
namespace {

struct MapKind {
  aiTextureType type;
  std::string_view slot;
};

// The first found for a slot wins.
constexpr std::array<MapKind, 8> map_kinds{{
    {aiTextureType_BASE_COLOR, slot::base_color},
    {aiTextureType_DIFFUSE, slot::base_color},
    {aiTextureType_NORMALS, slot::normal},
    {aiTextureType_NORMAL_CAMERA, slot::normal},
    {aiTextureType_EMISSIVE, slot::emissive},
    {aiTextureType_EMISSION_COLOR, slot::emissive},
    {aiTextureType_AMBIENT_OCCLUSION, slot::occlusion},
    {aiTextureType_LIGHTMAP, slot::occlusion},
}};

Bytes embedded_bytes(const aiTexture& texture) {
  if (texture.mHeight == 0) return {reinterpret_cast<const char*>(texture.pcData), texture.mWidth};
  Picture picture{static_cast<int>(texture.mWidth), static_cast<int>(texture.mHeight)};
  for (const aiTexel& t : std::span(texture.pcData, size_t{texture.mWidth} * texture.mHeight)) {
    picture.pixels.push_back({t.r, t.g, t.b, t.a});
  }
  return encode_png(picture);
}

Bytes image_bytes(const aiScene& scene, const char* reference, Sidecars& sidecars) {
  if (const aiTexture* texture = scene.GetEmbeddedTexture(reference))
    return embedded_bytes(*texture);
  return sidecars.read(reference);
}

int to_wrap(aiTextureMapMode mode) {
  if (mode == aiTextureMapMode_Clamp) return Sampler::clamp;
  return mode == aiTextureMapMode_Mirror ? Sampler::mirror : Sampler::repeat;
}

std::optional<TextureMap> read_map(const aiScene& scene, const aiMaterial& source,
                                   const MapKind& kind, Import& import, Palette& palette) {
  aiString path;
  unsigned uv_set = 0;
  std::array<aiTextureMapMode, 3> modes{};
  if (source.GetTexture(kind.type, 0, &path, nullptr, &uv_set, nullptr, nullptr, modes.data()) !=
      aiReturn_SUCCESS) {
    return std::nullopt;
  }
  const std::optional<size_t> image =
      import.add_image(palette, path.C_Str(), image_bytes(scene, path.C_Str(), import.sidecars));
  if (!image) return std::nullopt;
  TextureMap map{std::string(kind.slot),
                 *image,
                 uv_set < most_uv_sets ? uv_set : 0,
                 {to_wrap(modes[0]), to_wrap(modes[1])}};
  if (aiUVTransform t; source.Get(AI_MATKEY_UVTRANSFORM(kind.type, 0), t) == aiReturn_SUCCESS) {
    // Assimp's v runs up the image and ours runs down.
    map.scale = {t.mScaling.x, t.mScaling.y};
    map.offset = {t.mTranslation.x, 1 - t.mScaling.y - t.mTranslation.y};
  }
  return map;
}

float unit_range(float value) {
  return std::isfinite(value) ? std::clamp(value, 0.0F, 1.0F) : 1.0F;
}

Material read_factors(const aiMaterial& source) {
  aiColor4D base(1, 1, 1, 1);
  if (source.Get(AI_MATKEY_BASE_COLOR, base) != aiReturn_SUCCESS) {
    source.Get(AI_MATKEY_COLOR_DIFFUSE, base);
  }
  // Some exporters write an opacity of 0 on every material, and no one means that.
  if (float opacity = 0;
      source.Get(AI_MATKEY_OPACITY, opacity) == aiReturn_SUCCESS && opacity > 0) {
    base.a = opacity;
  }
  aiColor3D glow(0, 0, 0);
  float metallic = 0;
  float roughness = 1;
  int two_sided = 0;
  source.Get(AI_MATKEY_COLOR_EMISSIVE, glow);
  source.Get(AI_MATKEY_METALLIC_FACTOR, metallic);
  source.Get(AI_MATKEY_ROUGHNESS_FACTOR, roughness);
  source.Get(AI_MATKEY_TWOSIDED, two_sided);
  return {.name = source.GetName().C_Str(),
          .base_color = {unit_range(base.r), unit_range(base.g), unit_range(base.b),
                         unit_range(base.a)},
          .metallic = unit_range(metallic),
          .roughness = unit_range(roughness),
          .emissive = {unit_range(glow.r), unit_range(glow.g), unit_range(glow.b)},
          .alpha_mode = base.a < 1 ? "BLEND" : "OPAQUE",
          .double_sided = two_sided != 0};
}

bool has_foreign_map(const aiMaterial& source) {
  return std::ranges::any_of(
      std::array{aiTextureType_SPECULAR, aiTextureType_HEIGHT, aiTextureType_SHININESS,
                 aiTextureType_DISPLACEMENT, aiTextureType_OPACITY, aiTextureType_REFLECTION},
      [&](aiTextureType type) { return source.GetTextureCount(type) > 0; });
}

}  // namespace

Palette read_palette(const aiScene& scene, Import& import) {
  Palette palette;
  for (const aiMaterial* source : std::span(scene.mMaterials, scene.mNumMaterials)) {
    Material material = read_factors(*source);
    for (const MapKind& kind : map_kinds) {
      if (find_map(material, kind.slot) != nullptr) continue;
      if (auto map = read_map(scene, *source, kind, import, palette)) material.maps.push_back(*map);
    }
    // In these formats a map replaces the colour, while in glTF the two multiply.
    if (find_map(material, slot::base_color) != nullptr) {
      material.base_color = {1, 1, 1, material.base_color.w};
    }
    if (has_foreign_map(*source)) import.with_foreign_maps.push_back(material.name);
    palette.materials.push_back(std::move(material));
  }
  return palette;
}

}  // namespace vatbake::io
