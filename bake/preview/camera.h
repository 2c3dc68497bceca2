// Where a preview looks from.
#pragma once

#include "sim/scene/material.h"
#include "sim/scene/mesh.h"

namespace vatbake::bake {

/// Where the camera is, as seen from the model, in radians.
struct Camera {
  double bearing = 57 * degree;  // from +x toward +z
  double height = 19 * degree;   // above level

  [[nodiscard]] Vec3 forward() const {
    return -Vec3(std::cos(bearing) * std::cos(height), std::sin(height),
                 std::sin(bearing) * std::cos(height));
  }
  [[nodiscard]] Vec3 right() const { return {std::sin(bearing), 0, -std::cos(bearing)}; }
};

/// The three-quarter view that shows most of what matters in these poses of one mesh. `interest`
/// says how much each vertex matters. The front wins unless another side is clearly better.
[[nodiscard]] Camera telling_camera(std::span<const Mesh> poses, const Palette& palette,
                                    std::span<const double> interest);

}  // namespace vatbake::bake
