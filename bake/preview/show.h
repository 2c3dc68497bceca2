// What a preview shows, whichever kind of result it came from.
#pragma once

#include "bake/format/dust.h"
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
  std::vector<Puff> dust;
  /// If the first half of the columns show a figure before its bake: from that one to the other.
  std::optional<Vec3> before_shift;
};

/// The ground lies where a collapse had it, or else under all that moves. Stages of damage gain a
/// first clip that plays them all.
[[nodiscard]] Show show_of(Bake bake, std::string title, const std::optional<Camera>& camera);

}  // namespace vatbake::bake
