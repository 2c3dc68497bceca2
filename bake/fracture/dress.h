// The dress stage: how the faces that a cut has made look. Nothing here can change the motion.
#pragma once

#include "io/files/inputs.h"
#include "sim/core/notes.h"
#include "sim/fracture/shell/block.h"
#include "sim/scene/model.h"
#include "sim/settings/setting.h"

namespace vatbake::bake {

/// Pieces before they are dressed.
struct Pieces {
  /// In world space. Those that were cut here have only positions and triangles, whose inside
  /// material is `inside_material()`.
  std::vector<Part> parts;
  std::vector<MadeOf> made_of;
  Palette palette;
  std::optional<sim::CutModel> cut;
  std::optional<size_t> earlier_inside;  // the material of the cut faces of a locked take's own

  [[nodiscard]] uint32_t inside_material() const {
    return static_cast<uint32_t>(palette.materials.size());
  }
};

struct DressSettings {
  double rough = 0;
  std::string material = "inside";
  std::optional<Vec3> color;  // linear RGB
  std::optional<io::Path> image;
  double uv_density = 1;  // repeats of the image in a metre
};

[[nodiscard]] Settings settings_of(DressSettings& dress);

[[nodiscard]] std::optional<Image> read_inside_image(const std::optional<io::Path>& path,
                                                     io::Inputs& inputs, Notes& notes);

/// Pieces as the game draws them.
struct Dressed {
  std::vector<Part> parts;
  Palette palette;
};

[[nodiscard]] Dressed dress(Pieces pieces, const DressSettings& settings,
                            const std::optional<Image>& image, uint64_t seed, Notes& notes);

}  // namespace vatbake::bake
