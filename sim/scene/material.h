// Materials in glTF's terms, which every engine imports.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "sim/geometry/math.h"

namespace vatbake {

/// An image file's bytes. They pass through undecoded, so nothing is lost.
struct Image {
  std::string name;
  std::string mime_type;
  std::string bytes;
};

/// Where a map goes in a glTF material, as a JSON pointer. Extensions bring more of them.
namespace slot {
inline constexpr std::string_view base_color = "/pbrMetallicRoughness/baseColorTexture";
inline constexpr std::string_view metallic_roughness =
    "/pbrMetallicRoughness/metallicRoughnessTexture";
inline constexpr std::string_view normal = "/normalTexture";
inline constexpr std::string_view occlusion = "/occlusionTexture";
inline constexpr std::string_view emissive = "/emissiveTexture";
}  // namespace slot

/// glTF's sampler codes, which are OpenGL's.
struct Sampler {
  static constexpr int unset = -1;
  static constexpr int repeat = 10497;
  static constexpr int clamp = 33071;
  static constexpr int mirror = 33648;

  int wrap_u = repeat;
  int wrap_v = repeat;
  int min_filter = unset;
  int mag_filter = unset;
};

struct TextureMap {
  std::string slot;
  size_t image = 0;
  size_t uv_set = 0;
  Sampler sampler;
  Vec2 offset{0};  // UVs are scaled, then turned, then offset
  Vec2 scale{1};
  double rotation = 0;
};

struct Material {
  std::string name;
  Vec4f base_color{1};  // linear RGBA
  double metallic = 0;
  double roughness = 1;
  Vec3f emissive{0};
  std::string alpha_mode = "OPAQUE";
  bool double_sided = false;
  std::vector<TextureMap> maps;
  std::string other_json = "{}";  // the rest of a glTF source's material, carried through unread
};

[[nodiscard]] inline bool is_see_through(const Material& material) {
  return material.alpha_mode == "BLEND" && material.base_color.w < 1;
}

[[nodiscard]] inline const TextureMap* find_map(const Material& material, std::string_view slot) {
  const auto map = std::ranges::find(material.maps, slot, &TextureMap::slot);
  return map == material.maps.end() ? nullptr : &*map;
}

/// What triangles' material indices and maps' image indices refer to.
struct Palette {
  std::vector<Material> materials;
  std::vector<Image> images;
};

}  // namespace vatbake
