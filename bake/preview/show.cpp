#include "bake/preview/show.h"

#include <fmt/core.h>

#include "sim/core/names.h"

namespace vatbake::bake {
namespace {

bool has_one_color(const Bake& bake) {
  const Palette used = used_palette(model_of({{"", bake.mesh}}, bake.palette)).palette;
  return used.materials.size() == 1 && used.images.empty() && bake.mesh.color_sets.empty();
}

/// Something that falls lands lower than it starts, but a character starts on the ground.
double lowest_point(const Bake& bake) {
  return (bake.manifest.mode == Mode::rigid ? played_bounds(bake, false)
                                            : bounds_of(posed_mesh(bake, 0).positions))
      .min.y;
}

}  // namespace

Show show_of(Bake bake, std::string title) {
  const Manifest& manifest = bake.manifest;
  Show show{.overlays = overlays_of(bake),
            .title = std::move(title),
            .facts = fmt::format("{} · {} · {} at {:g} fps", counted_columns(manifest),
                                 counted(bake.mesh.triangles.size(), "triangle"),
                                 counted(manifest.layout.frames, "frame"), manifest.fps),
            .coloring = manifest.mode == Mode::rigid && has_one_color(bake) ? Coloring::piece
                                                                            : Coloring::material,
            .ground_level = manifest.backdrop.ground_level ? *manifest.backdrop.ground_level
                                                           : lowest_point(bake)};
  show.bake = std::move(bake);
  return show;
}

}  // namespace vatbake::bake
