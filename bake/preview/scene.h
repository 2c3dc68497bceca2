// A show as the JSON that the page's script draws. page/renderer.js gives its type.
#pragma once

#include "bake/preview/show.h"

namespace vatbake::bake {

/// In two parts, as a page that is being tuned often has the mesh already.
struct SceneText {
  std::string mesh_hash;
  std::string mesh;
  std::string rest;

  [[nodiscard]] std::string whole(std::string_view known_mesh = {}) const;
};

[[nodiscard]] SceneText scene_text(const Show& show);

}  // namespace vatbake::bake
