// The base colour of a point on a mesh: its material's factor, times its texture, times its
// vertex colour.
#pragma once

#include "io/image/picture.h"
#include "sim/scene/mesh.h"

namespace vatbake::io {

class SurfaceColors {
 public:
  /// The palette must outlive it. An image that cannot be decoded counts as white.
  explicit SurfaceColors(const Palette& palette);

  /// Linear RGBA, at the point of the triangle that has these barycentric weights.
  [[nodiscard]] Vec4f at(const Mesh& mesh, const Triangle& triangle, const Vec3& weights) const;

 private:
  const Palette& palette_;
  std::vector<std::optional<Picture>> pictures_;  // one an image
};

}  // namespace vatbake::io
