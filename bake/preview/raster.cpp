#include "bake/preview/raster.h"

#include <algorithm>

namespace vatbake::bake {
namespace {

constexpr double fill = 0.94;  // of the picture that the points span

void draw(const TrianglePoints& corners, uint32_t index, bool two_sided, const View& view,
          std::vector<Pixel>& pixels) {
  const auto& [a, b, c] = corners;
  const Vec2 ab(b.x - a.x, b.y - a.y);
  const Vec2 ac(c.x - a.x, c.y - a.y);
  const double area = ab.cross(ac);  // negative for a front face, as y runs down
  if (area == 0 || (area > 0 && !two_sided)) return;
  const Box3 box = bounds_of(corners);
  const auto clamped = [](double at, int size) {
    return static_cast<int>(std::clamp(std::round(at), 0.0, 1.0 * size));
  };
  for (int y = clamped(box.min.y, view.height); y < clamped(box.max.y, view.height); ++y) {
    for (int x = clamped(box.min.x, view.width); x < clamped(box.max.x, view.width); ++x) {
      const Vec2 from(x + 0.5 - a.x, y + 0.5 - a.y);
      const double u = from.cross(ac) / area;
      const double v = ab.cross(from) / area;
      if (u < -1e-9 || v < -1e-9 || u + v > 1 + 1e-9) continue;
      const auto depth = static_cast<float>(a.z + (b.z - a.z) * u + (c.z - a.z) * v);
      Pixel& pixel = pixels[static_cast<size_t>(y) * view.width + x];
      if (depth < pixel.depth) pixel = {depth, Id<Triangle>(index), Vec3f(Vec3(1 - u - v, u, v))};
    }
  }
}

}  // namespace

View fit_view(std::span<const Vec3> points, const Vec3& forward, int width, int height) {
  const Vec3 z = forward.normalized();
  const Vec3 x = z.cross({0, 1, 0}).normalized();
  const Vec3 y = z.cross(x);
  const Mat4 turn(x.x, y.x, z.x, 0, x.y, y.y, z.y, 0, x.z, y.z, z.z, 0, 0, 0, 0, 1);
  Box3 box;
  for (const Vec3& point : points) box.extendBy(point * turn);
  const double zoom = fill / std::max({box.size().x / width, box.size().y / height, 1e-12});
  return {
      width, height,
      turn * compose(-box.center()) * compose({width / 2.0, height / 2.0, 0}, {}, {zoom, zoom, 1})};
}

std::vector<Pixel> rasterise(const Mesh& mesh, const Palette& palette, Layer layer,
                             const View& view) {
  std::vector<Vec3> screen = mesh.positions;
  for (Vec3& position : screen) position *= view.to_screen;
  std::vector<Pixel> pixels(static_cast<size_t>(view.width) * view.height);
  for (uint32_t i = 0; i < mesh.triangles.size(); ++i) {
    const auto [a, b, c] = mesh.triangles[i].corners;
    const Material& material = palette.materials[mesh.triangles[i].material];
    if (is_see_through(material) != (layer == Layer::blended)) continue;
    const bool two_sided = layer == Layer::shadow || material.double_sided;
    draw({screen[a], screen[b], screen[c]}, i, two_sided, view, pixels);
  }
  return pixels;
}

}  // namespace vatbake::bake
