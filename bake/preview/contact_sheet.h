// Some frames of one or more bakes, on one picture.
#pragma once

#include "bake/preview/show.h"
#include "io/image/picture.h"

namespace vatbake::bake {

struct SheetSettings {
  int width = 1600;            // pixels
  std::vector<size_t> frames;  // of the first clip; by default spread over its action
};

/// One bake gets twelve frames. Several get a row each, all seen from the first one's camera. It
/// draws the overlays that are shown at first.
[[nodiscard]] io::Picture contact_sheet(std::vector<Show> shows, const SheetSettings& settings);

}  // namespace vatbake::bake
