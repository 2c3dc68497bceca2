#include "bake/preview/contact_sheet.h"

#include <fmt/core.h>
#include <stb/stb_easy_font.h>

#include <algorithm>

#include "bake/preview/render.h"
#include "sim/core/error.h"
#include "sim/core/parallel.h"
#include "sim/core/random.h"
#include "sim/geometry/distance.h"
#include "sim/scene/model.h"

namespace vatbake::bake {
namespace {

constexpr size_t usual_across = 4;
constexpr size_t usual_tiles = 12;
constexpr size_t tiles_in_a_row = 6;   // where each bake has one row
constexpr int gutter = 2;              // pixels
constexpr double deepest_shown = 0.1;  // below the ground, in model sizes
constexpr double debris_shown = 0.98;  // of its vertices, the nearest to the model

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

/// Of a collapse, the frames until nothing in sight moves any more, and then the last.
std::vector<size_t> chosen_frames(const Bake& bake, double ground_level, size_t most) {
  const ClipRange clip = clips_of(bake.manifest)[0];
  const size_t count = std::min(most, clip.frames);
  const size_t last = clip.first + clip.frames - 1;
  size_t end = last;
  if (bake.manifest.backdrop.ground_level) {
    const std::vector<Outline> outlines = outlines_of(bake);
    const auto is_quiet = [&](size_t frame) {
      for (size_t i = 0; i < outlines.size(); ++i) {
        const Vec3 now = stored_placement(bake, i, frame).offset;
        const double moved = (now - stored_placement(bake, i, frame - 1).offset).length();
        if (moved > 0.01 * outlines[i].radius && pivot_of(bake, i).y + now.y > ground_level)
          return false;
      }
      return true;
    };
    while (end >= clip.first + count && is_quiet(end)) --end;
  }
  std::vector<size_t> chosen{0};
  for (size_t i = 1; i < count; ++i)
    chosen.push_back(i + 1 == count ? clip.frames - 1 : i * (end - clip.first) / (count - 1));
  return chosen;
}

/// A clip that is shorter than the others on the sheet holds its last frame.
double frame_of(const Bake& bake, size_t in_clip) {
  const ClipRange clip = clips_of(bake.manifest)[0];
  return static_cast<double>(clip.first + std::min(in_clip, clip.frames - 1));
}

/// The building and the debris that is in sight, but not the few pieces that fly far.
std::vector<Vec3> subject_of(const Bake& bake, std::span<const size_t> frames,
                             double ground_level) {
  std::vector<Vec3> points = posed_mesh(bake, frame_of(bake, 0)).positions;
  const Box3 model = bounds_of(points);
  std::vector<Vec3> debris;
  for (const size_t frame : frames) {
    for (const Vec3& point : posed_mesh(bake, frame_of(bake, frame)).positions) {
      if (!bake.manifest.backdrop.ground_level) {
        points.push_back(point);
      } else if (point.y > ground_level - deepest_shown * longest_side(model)) {
        debris.push_back(point);
      }
    }
  }
  const auto kept = debris.begin() +
                    static_cast<std::ptrdiff_t>(debris_shown * static_cast<double>(debris.size()));
  std::nth_element(debris.begin(), kept, debris.end(), [&](const Vec3& a, const Vec3& b) {
    return squared_gap(model, a) < squared_gap(model, b);
  });
  points.insert(points.end(), debris.begin(), kept);
  return points;
}

void write_label(io::Picture& picture, std::string text) {
  struct Vertex {
    float x, y, z;
    uint32_t color;
  };
  std::ranges::replace_if(
      text, [](char c) { return c < ' ' || c > '~'; }, '?');  // the font is ASCII
  std::vector<Vertex> quads(text.size() * 64);
  const int count = stb_easy_font_print(5, 5, text.data(), nullptr, quads.data(),
                                        static_cast<int>(quads.size() * sizeof(Vertex)));
  const int zoom = std::clamp(picture.width / 200, 1, 2);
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

io::Picture tile_of(const Show& show, const Renderer& renderer, size_t in_clip,
                    const std::string& title) {
  const double frame = frame_of(show.bake, in_clip);
  std::vector<Puff> dust;
  for (const Puff& puff : show.dust) dust.push_back(puff_at(puff, frame / show.bake.manifest.fps));
  io::Picture tile = renderer.render(posed_mesh(show.bake, frame), dust);
  for (const Overlay& overlay : show.overlays) {
    if (overlay.shown)
      renderer.draw(overlay.frames[std::min(static_cast<size_t>(frame), overlay.frames.size() - 1)],
                    overlay.color, tile);
  }
  write_label(tile, fmt::format("{}   {:.1f} s   {}", in_clip,
                                static_cast<double>(in_clip) / show.bake.manifest.fps, title));
  return tile;
}

std::vector<size_t> frames_for(std::span<const Show> shows, const SheetSettings& settings) {
  std::vector<size_t> frames;
  size_t length = 0;
  for (const Show& show : shows) {
    frames = std::max(frames, chosen_frames(show.bake, show.ground_level,
                                            shows.size() == 1 ? usual_tiles : tiles_in_a_row));
    length = std::max(length, clips_of(show.bake.manifest)[0].frames);
  }
  for (const size_t frame : settings.frames) {
    if (frame >= length)
      throw Error(Fault::usage, "There is no frame {}. Give --frame from 0 to {}.", frame,
                  length - 1);
  }
  return settings.frames.empty() ? frames : settings.frames;
}

}  // namespace

io::Picture contact_sheet(std::vector<Show> shows, const SheetSettings& settings) {
  const std::vector<size_t> frames = frames_for(shows, settings);
  std::vector<Vec3> subject;
  for (Show& show : shows) {
    if (show.coloring == Coloring::piece) color_by_piece(show.bake);
    std::ranges::copy(subject_of(show.bake, frames, show.ground_level),
                      std::back_inserter(subject));
  }
  const Box3 seen = bounds_of(subject);
  const Box3 model =
      shows[0].bake.manifest.backdrop.ground_level ? bounds_of(shows[0].bake.mesh.positions) : seen;

  const size_t tiles = shows.size() * frames.size();
  const bool has_rows = shows.size() > 1 && frames.size() > 1;
  const size_t across = has_rows ? frames.size() : std::min(tiles, usual_across);
  const int side = std::max(settings.width / static_cast<int>(across), 8 * gutter);
  io::Picture sheet{std::max(settings.width, side * static_cast<int>(across)),
                    side * static_cast<int>((tiles + across - 1) / across)};
  sheet.pixels.resize(static_cast<size_t>(sheet.width) * sheet.height, {10, 11, 14, 255});
  for (size_t row = 0; row < shows.size(); ++row) {
    const Show& show = shows[row];
    const GroundDisc ground{{model.center().x, show.ground_level, model.center().z},
                            0.7 * std::max({seen.size().x, seen.size().z, model.size().y})};
    const Renderer renderer(show.bake.palette, subject, shows[0].camera, ground, side - gutter,
                            side - gutter);
    parallel_for(frames.size(), 1, [&](size_t i) {
      const size_t tile = row * frames.size() + i;
      paste(tile_of(show, renderer, frames[i], shows.size() > 1 && i == 0 ? show.title : ""),
            static_cast<int>(tile % across), static_cast<int>(tile / across), sheet);
    });
  }
  return sheet;
}

}  // namespace vatbake::bake
