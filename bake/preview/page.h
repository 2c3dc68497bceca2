// One web page, with all that it needs inside it, that plays a bake.
#pragma once

#include "bake/preview/show.h"

namespace vatbake::bake {

/// What a page has besides the viewer.
struct PageParts {
  std::string folder;                // that may hold a panel.html and a panel.css
  std::vector<std::string> modules;  // in that folder, each after those that it imports
  std::string scene;                 // JSON
};

[[nodiscard]] std::string page_of(const PageParts& parts);
[[nodiscard]] std::string preview_page(const Show& show);

}  // namespace vatbake::bake
