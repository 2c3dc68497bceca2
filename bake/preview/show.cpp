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

/// What moves matters most.
Camera camera_for(const Bake& bake) {
  const size_t last = bake.manifest.layout.frames - 1;
  std::vector<double> interest(bake.mesh.positions.size(), 0.1);
  for (size_t i = 0; i < interest.size(); ++i) {
    for_each_column(bake.manifest, bake.mesh, i, [&](size_t column, double) {
      if (!is_at_rest(bake, column, last)) interest[i] = 1;
    });
  }
  return telling_camera(
      std::array{posed_mesh(bake, 0), posed_mesh(bake, static_cast<double>(last) / 3)},
      bake.palette, interest);
}

}  // namespace

Show show_of(Bake bake, std::string title, const std::optional<Camera>& camera) {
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
  show.camera = camera ? *camera : camera_for(bake);
  show.dust = dust_of(bake);
  std::vector<ClipRange>& clips = bake.manifest.clips;
  if (manifest.backdrop.ground_level && clips.size() > 1)
    clips.insert(clips.begin(), {"all stages", 0, manifest.layout.frames});
  show.bake = std::move(bake);
  return show;
}

}  // namespace vatbake::bake
