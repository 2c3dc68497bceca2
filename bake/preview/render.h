// Shades a mesh under a sun, over a ground that can be seen through.
#pragma once

#include <optional>

#include "bake/format/dust.h"
#include "bake/preview/camera.h"
#include "bake/preview/raster.h"
#include "io/image/surface_colors.h"

namespace vatbake::bake {

struct GroundDisc {
  Vec3 center{0};
  double radius = 0;  // m; it fades out toward this
};

class Renderer {
 public:
  /// `subject` is what must be in the picture, whatever is drawn later.
  Renderer(Palette palette, std::span<const Vec3> subject, const Camera& camera,
           const std::optional<GroundDisc>& ground, int width, int height);

  /// The puffs are as they look at that moment.
  [[nodiscard]] io::Picture render(const Mesh& mesh, std::span<const Puff> dust = {}) const;

  /// Lines between pairs of points, over all else. The colour is sRGB.
  void draw(std::span<const Vec3> ends, const Vec3& color, io::Picture& picture) const;

 private:
  struct Frame;

  [[nodiscard]] Vec3 lit(const Vec3& albedo, const Vec3& normal, double sun) const;
  [[nodiscard]] double sunlight(const Frame& frame, const Vec3& point, const Vec3& normal) const;
  [[nodiscard]] Vec3 shade(const Frame& frame, int x, int y) const;

  void add_dust(const Frame& frame, const Puff& puff, std::vector<Vec3>& colors) const;

  Palette palette_;
  io::SurfaceColors colors_;
  std::optional<GroundDisc> ground_;
  Vec3 forward_;
  Vec3 to_sun_;
  View camera_;
  View sun_;
  Mat4 to_world_;
};

}  // namespace vatbake::bake
