// A dozen frames of a bake on one picture.
#pragma once

#include "bake/format/bake.h"
#include "io/image.h"

namespace vatbake::bake {

enum class Coloring { material, piece };

struct SheetSettings {
  std::optional<Coloring> coloring;  // by default, by piece if the model has only one colour
  int width = 1600;                  // pixels
};

/// Where no collapse stated one, it lies under all that moves.
[[nodiscard]] double ground_level_of(const Bake& bake);

[[nodiscard]] Coloring coloring_for(const Bake& bake, const SheetSettings& settings);

[[nodiscard]] io::Picture contact_sheet(Bake bake, const SheetSettings& settings);

}  // namespace vatbake::bake
