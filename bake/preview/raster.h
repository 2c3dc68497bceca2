// A small orthographic rasteriser, so that previews need no GPU.
#pragma once

#include <vector>

#include "sim/core/id.h"
#include "sim/scene/material.h"
#include "sim/scene/mesh.h"

namespace vatbake::bake {

/// Maps the world to pixels: x right, y down, z away from the viewer in metres.
struct View {
  int width = 0;
  int height = 0;
  Mat4 to_screen;

  [[nodiscard]] double metres_a_pixel() const {
    return 1 / Vec3(to_screen[0][0], to_screen[1][0], to_screen[2][0]).length();
  }
};

/// Looks along `forward`, as closely as shows all of `points`.
[[nodiscard]] View fit_view(std::span<const Vec3> points, const Vec3& forward, int width,
                            int height);

struct Pixel {
  float depth = std::numeric_limits<float>::infinity();
  Id<Triangle> triangle;  // none where the background shows
  Vec3f weights{0};       // of its corners
};

/// Which triangles are drawn. What casts a shadow is what is opaque, seen from either side.
enum class Layer { opaque, blended, shadow };

/// The nearest surface at each pixel. Back faces are culled, as an engine would, unless their
/// material is double-sided.
[[nodiscard]] std::vector<Pixel> rasterise(const Mesh& mesh, const Palette& palette, Layer layer,
                                           const View& view);

}  // namespace vatbake::bake
