// Sheets of cloth, and a short way to simulate them.
#pragma once

#include "samples/shapes.h"
#include "sim/cloth/simulate.h"

namespace vatbake::test {

/// In the XY plane, with its top left corner at a height of 2 m.
[[nodiscard]] inline Mesh upright_sheet(uint32_t columns, uint32_t rows,
                                        const Vec2& size = {1.5, 1}) {
  return samples::grid(columns, rows,
                       [&](const Vec2& uv) { return Vec3(size.x * uv.x, 2 - size.y * uv.y, 0); });
}

struct ClothScene {
  std::vector<Part> parts;
  sim::GarmentSettings garment;
  sim::ClothPhysics physics;
  Notes notes;

  explicit ClothScene(Mesh cloth, std::vector<sim::Pin> pins = {})
      : parts{{"cloth", std::move(cloth)}}, garment{.pins = std::move(pins)} {}

  [[nodiscard]] sim::Garment made() {
    return make_garment(model_of(parts, {{{}}}), garment, notes);
  }

  /// At 30 frames a second.
  [[nodiscard]] sim::ClothTake play(size_t frames, bool loops = false) {
    const sim::Garment ready = made();
    const Clip still;
    return simulate_cloth(ready, {ready.sheet, ready.visible.mesh}, physics,
                          {&still, frames, 1.0 / 30, loops}, 1, [](double) {});
  }
};

/// What 99% of the mesh's edges stay under, as a share of their length.
[[nodiscard]] inline double edge_stretch(const Mesh& rest, std::span<const Vec3> places) {
  std::vector<double> stretches;
  for (const Triangle& triangle : rest.triangles) {
    for (size_t k = 0; k < 3; ++k) {
      const uint32_t a = triangle.corners[k];
      const uint32_t b = triangle.corners[(k + 1) % 3];
      stretches.push_back(
          (places[a] - places[b]).length() / (rest.positions[a] - rest.positions[b]).length() - 1);
    }
  }
  const auto nth = stretches.begin() + std::ssize(stretches) * 99 / 100;
  std::ranges::nth_element(stretches, nth);
  return *nth;
}

}  // namespace vatbake::test
