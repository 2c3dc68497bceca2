// A bake as one web page that works offline. Its sources are in page/.
#pragma once

#include "bake/preview/contact_sheet.h"
#include "bake/preview/overlays.h"

namespace vatbake::bake {

[[nodiscard]] std::string preview_page(const Bake& bake, const std::string& title,
                                       std::span<const Overlay> overlays, Coloring coloring);

}  // namespace vatbake::bake
