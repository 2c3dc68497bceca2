#include "bake/preview/camera.h"

#include "bake/preview/raster.h"

namespace vatbake::bake {
namespace {

constexpr int glance_size = 64;  // pixels
constexpr double clearly_better = 1.3;

/// In square metres, each times its interest.
double area_seen(const Mesh& mesh, const Palette& palette, std::span<const double> interest,
                 const Camera& camera) {
  const View view = fit_view(mesh.positions, camera.forward(), glance_size, glance_size);
  double sum = 0;
  for (const Layer layer : {Layer::opaque, Layer::blended}) {
    for (const Pixel& pixel : rasterise(mesh, palette, layer, view)) {
      if (pixel.triangle) sum += interest[mesh.triangles[pixel.triangle.index].corners[0]];
    }
  }
  return sum * std::pow(view.metres_a_pixel(), 2);
}

}  // namespace

Camera telling_camera(std::span<const Mesh> poses, const Palette& palette,
                      std::span<const double> interest) {
  Camera best;
  double most = 0;
  for (const double bearing : {57, 123, 33, 147, -33, -147, -57, -123}) {
    const Camera camera{bearing * degree};
    double seen = 0;
    for (const Mesh& pose : poses) seen += area_seen(pose, palette, interest, camera);
    if (seen <= clearly_better * most) continue;
    best = camera;
    most = seen;
  }
  return best;
}

}  // namespace vatbake::bake
