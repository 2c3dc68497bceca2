// A material as FBX and OBJ have it, with a map of its own for each value, and its glTF form.
#pragma once

#include "io/import/import.h"

namespace vatbake::io {

enum class MapRole { color, normal, emission, occlusion, metalness, roughness, opacity, other };

struct LooseMap {
  MapRole role = MapRole::other;
  std::string reference;  // the file's name, as the model has it
  Bytes file;             // empty if it was not found
  TextureMap placing;     // all but its slot and image
};

/// A map replaces its value, where in glTF the two multiply.
struct Surface {
  std::string name;
  Vec3 color{1};
  double opacity = 1;
  Vec3 emission{0};
  double metalness = 0;
  double roughness = 1;
  std::vector<LooseMap> maps;  // the first of each role is used
};

/// For UVs whose v runs up the image, and are scaled, turned anticlockwise and then moved.
[[nodiscard]] TextureMap placed_from_below(const Vec2& move, const Vec2& scale, double turn);

/// Adds its images to the palette. The maps of metalness and roughness become one.
[[nodiscard]] Material material_of(Surface surface, Import& import, Palette& palette);

}  // namespace vatbake::io
