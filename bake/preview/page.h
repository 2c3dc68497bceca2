// A bake as one web page that works offline. Its sources are in page/.
#pragma once

#include "bake/preview/show.h"

namespace vatbake::bake {

[[nodiscard]] std::string preview_page(const Show& show);

}  // namespace vatbake::bake
