#include "bake/preview/contact_sheet.h"

#include <fmt/core.h>
#include <stb/stb_easy_font.h>

#include <algorithm>

#include "bake/preview/render.h"
#include "sim/core/parallel.h"
#include "sim/core/random.h"
#include "sim/scene/model.h"

namespace vatbake::bake {
namespace {

constexpr int tiles_across = 4;
constexpr int rows = 3;
constexpr int gutter = 2;              // pixels
constexpr double deepest_shown = 1.2;  // below the ground, in model sizes; a fall may have no end

void color_by_piece(Bake& bake) {
  std::vector<Vec4f> colors;
  for (size_t i = 0; i < bake.mesh.positions.size(); ++i) {
    std::optional<size_t> first;
    for_each_column(bake.manifest, bake.mesh, i,
                    [&](size_t column, double) { first = first.value_or(column); });
    Random random(first.value_or(0));
    const Vec3 hue = mix(Vec3(0.80, 0.42, 0.22), Vec3(0.72, 0.68, 0.58), random.uniform());
    colors.emplace_back(Vec3f(hue * random.uniform(0.6, 1.05)));
  }
  bake.mesh.color_sets = {colors};
  for (Material& material : bake.palette.materials)
    material = {.double_sided = material.double_sided};
}

std::vector<size_t> chosen_frames(const ClipRange& clip) {
  const size_t count = std::min<size_t>(size_t{tiles_across} * rows, clip.frames);
  std::vector<size_t> chosen{clip.first};
  for (size_t i = 1; i < count; ++i)
    chosen.push_back(clip.first + i * (clip.frames - 1) / (count - 1));
  return chosen;
}

/// The building and its debris, but not so much of a long fall that the building becomes a speck.
std::vector<Vec3> subject_of(const Bake& bake, std::span<const size_t> frames,
                             double ground_level) {
  const Box3 model = bounds_of(bake.mesh.positions);
  const double size = longest_side(model);
  const Box3 shown({model.min.x - size, ground_level - deepest_shown * size, model.min.z - size},
                   model.max + Vec3(size));
  std::vector<Vec3> points;
  for (const size_t frame : frames) {
    for (const Vec3& point : posed_mesh(bake, static_cast<double>(frame)).positions) {
      if (shown.intersects(point) || !bake.manifest.backdrop.ground_level || frame == frames[0])
        points.push_back(point);
    }
  }
  return points;
}

void write_label(io::Picture& picture, std::string text) {
  struct Vertex {
    float x, y, z;
    uint32_t color;
  };
  std::vector<Vertex> quads(text.size() * 64);
  const int count = stb_easy_font_print(5, 5, text.data(), nullptr, quads.data(),
                                        static_cast<int>(quads.size() * sizeof(Vertex)));
  const int zoom = std::max(picture.width / 200, 1);
  const auto pixel = [&](float at, int size) {
    return std::min(static_cast<int>(at) * zoom, size);
  };
  for (size_t i = 0; i < 4 * static_cast<size_t>(count); i += 4) {
    for (int y = pixel(quads[i].y, picture.height); y < pixel(quads[i + 2].y, picture.height);
         ++y) {
      for (int x = pixel(quads[i].x, picture.width); x < pixel(quads[i + 2].x, picture.width);
           ++x) {
        picture.pixels[static_cast<size_t>(y) * picture.width + x] = {190, 196, 206, 255};
      }
    }
  }
}

void paste(const io::Picture& tile, int column, int row, io::Picture& sheet) {
  const int left = column * (tile.width + gutter) + gutter / 2;
  const int top = row * (tile.height + gutter) + gutter / 2;
  for (int y = 0; y < tile.height; ++y) {
    std::copy_n(&tile.pixels[static_cast<size_t>(y) * tile.width], tile.width,
                &sheet.pixels[static_cast<size_t>(top + y) * sheet.width + left]);
  }
}

}  // namespace

io::Picture contact_sheet(Show show, int width) {
  Bake& bake = show.bake;
  if (show.coloring == Coloring::piece) color_by_piece(bake);
  const std::vector<size_t> frames = chosen_frames(clips_of(bake.manifest)[0]);
  const std::vector<Vec3> subject = subject_of(bake, frames, show.ground_level);
  const Box3 seen = bounds_of(subject);
  const Box3 model = bake.manifest.backdrop.ground_level ? bounds_of(bake.mesh.positions) : seen;
  const GroundDisc ground{{model.center().x, show.ground_level, model.center().z},
                          0.7 * std::max({seen.size().x, seen.size().z, model.size().y})};

  const int side = width / tiles_across;
  const Renderer renderer(bake.palette, subject, ground, side - gutter, side - gutter);
  io::Picture sheet{width,
                    side * ((static_cast<int>(frames.size()) + tiles_across - 1) / tiles_across)};
  sheet.pixels.resize(static_cast<size_t>(sheet.width) * sheet.height, {10, 11, 14, 255});
  parallel_for(frames.size(), 1, [&](size_t i) {
    const auto frame = static_cast<double>(frames[i]);
    io::Picture tile = renderer.render(posed_mesh(bake, frame));
    for (const Overlay& overlay : show.overlays) {
      if (overlay.shown)
        renderer.draw(overlay.frames[std::min(frames[i], overlay.frames.size() - 1)], overlay.color,
                      tile);
    }
    write_label(tile, fmt::format("{}   {:.1f} s", frames[i] - frames[0],
                                  static_cast<double>(frames[i] - frames[0]) / bake.manifest.fps));
    paste(tile, static_cast<int>(i) % tiles_across, static_cast<int>(i) / tiles_across, sheet);
  });
  return sheet;
}

}  // namespace vatbake::bake
