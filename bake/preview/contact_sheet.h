// A dozen frames of a bake on one picture.
#pragma once

#include "bake/preview/show.h"
#include "io/image/picture.h"

namespace vatbake::bake {

/// Of the first clip, with the overlays that are shown at first. `width` is in pixels.
[[nodiscard]] io::Picture contact_sheet(Show show, int width);

}  // namespace vatbake::bake
