// A character before and after `bones`, side by side, as a bake that previews can play.
#pragma once

#include "bake/preview/show.h"
#include "bake/verify/skeletal.h"

namespace vatbake::bake {

[[nodiscard]] Show show_of(LoadedSkeletal loaded, std::span<const std::string> clips,
                           const std::optional<Camera>& given);

}  // namespace vatbake::bake
