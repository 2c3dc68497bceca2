// The dress stage: how the faces that a cut has made look. Nothing here can change the motion.
#pragma once

#include "io/files/inputs.h"
#include "sim/core/notes.h"
#include "sim/scene/model.h"
#include "sim/settings/setting.h"

namespace vatbake::bake {

struct Pieces {
  std::vector<Part> parts;  // one a piece, in world space
  Palette palette;
  std::optional<uint32_t> inside_material;  // if they were cut here; a blank until they are dressed
};

struct InsideSettings {
  std::string material = "inside";
  std::optional<Vec3> color;  // linear RGB
  std::optional<io::Path> image;
  double uv_density = 1;  // repeats of the image in a metre
};

[[nodiscard]] Settings settings_of(InsideSettings& inside);

[[nodiscard]] std::optional<Image> read_inside_image(const std::optional<io::Path>& path,
                                                     io::Inputs& inputs, Notes& notes);

[[nodiscard]] Pieces dress(Pieces pieces, const InsideSettings& inside,
                           const std::optional<Image>& image);

}  // namespace vatbake::bake
