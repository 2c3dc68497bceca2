#include <fmt/core.h>

#include "samples/samples.h"
#include "samples/shapes.h"

namespace vatbake::samples {

Model wall() {
  std::vector<Part> parts;
  for (int row = 0; row < 14; ++row) {
    for (int column = 0; column < 12; ++column) {
      const Vec3 low(0.5 * column - 3 + 0.25 * (row % 2), 0.25 * row, -0.15);
      parts.push_back(
          {fmt::format("brick_{}_{}", row, column),
           box(low, low + Vec3(0.5, 0.25, 0.3), (row * 5 + column * column) % 3 == 0 ? 1 : 0)});
    }
  }
  std::vector<std::vector<Vec3>> rings;
  for (int i = 1; i < 8; ++i)
    rings.push_back(ring(0.7 * std::sin(pi * i / 8), -5 - 0.7 * std::cos(pi * i / 8), 12));
  parts.push_back({"ball", loft(rings, 2)});
  Model model = model_of(std::move(parts), {{{"brick", {0.45, 0.14, 0.07, 1}},
                                             {"pale_brick", {0.55, 0.27, 0.15, 1}},
                                             {"iron", {0.06, 0.06, 0.07, 1}}}});

  Track swing{model.nodes.size() - 1, Property::turn};
  for (const double time : frame_times(4, 30))
    add_key(swing, time,
            {.turn = axis_angle({1, 0, 0}, 0.7 * std::exp(-time / 3) * std::cos(1.5 * time))});
  model.nodes.back().local = compose({0, 6.6, 0});
  model.clips = {{"swing", {swing}}};
  model.nodes.push_back({.name = "SOCKET_lamp", .local = compose({0.1, 1.9, 0.15})});
  return model;
}

}  // namespace vatbake::samples
