// What a preview shows, whichever kind of result it came from.
#pragma once

#include "bake/preview/camera.h"
#include "bake/preview/overlays.h"

namespace vatbake::bake {

enum class Coloring { material, piece };

struct Show {
  Bake bake;
  std::vector<Overlay> overlays;
  std::string title;
  std::string facts;
  Coloring coloring = Coloring::material;
  double ground_level = 0;  // m
  Camera camera;
  std::map<std::string, std::map<std::string, std::vector<double>>>
      plots;  // by clip and name, a value a frame
};

/// The ground lies where a collapse had it, or else under all that moves.
[[nodiscard]] Show show_of(Bake bake, std::string title, const std::optional<Camera>& camera);

}  // namespace vatbake::bake
