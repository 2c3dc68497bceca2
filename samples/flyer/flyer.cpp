#include <fmt/core.h>

#include "samples/humanoid.h"
#include "samples/samples.h"

namespace vatbake::samples {

Model flyer() {
  Figure figure({{"scales", {0.05, 0.32, 0.26, 1}}, {"membrane", {0.85, 0.4, 0.08, 1}}});
  figure.bone("root", "", Vec3(0));
  figure.bone("body", "root", {0, 1.5, 0});
  figure.limb("body", {0, 1.48, -0.3}, {0, 1.52, 0.25}, {0.12, 0.19}, 0);
  figure.chain("neck", "", "body",
               {{0, 1.55, 0.25}, {0, 1.63, 0.42}, {0, 1.66, 0.6}, {0, 1.66, 0.92}}, {0.11, 0.04},
               0);
  figure.limb("neck_3", {0, 1.68, 0.6}, {0, 1.66, 0.8}, {0.1, 0.06}, 1);
  figure.chain(
      "tail", "", "body",
      {{0, 1.48, -0.3}, {0, 1.44, -0.55}, {0, 1.42, -0.8}, {0, 1.42, -1.05}, {0, 1.44, -1.3}},
      {0.1, 0.015}, 0);
  for (const Side& side : sides) {
    const std::vector<Vec3> points{side(0.12, 1.6, 0.05), side(0.6, 1.68, 0.05),
                                   side(1.15, 1.64, 0)};
    figure.chain("wing", side.suffix, "body", points, {0.045, 0.015}, 0);
    for (size_t i = 0; i < 2; ++i) {
      const Vec3 behind(0, 0, -0.17);
      const Mesh sail =
          limb_mesh(Vec3(0), {0, (points[i + 1] - points[i]).length(), 0}, {0.02, 0.01}, 1, 10);
      figure.attach(fmt::format("wing_{}{}", i + 1, side.suffix),
                    transformed(sail, compose(points[i] + behind,
                                              turn_onto({0, 1, 0}, points[i + 1] - points[i]))));
    }
  }
  for (int i = 0; i < 9; ++i) {
    const int row = i / 3;
    const Vec3 angles(-45.0 * (row - 1), 70.0 * (i % 3 - 1), 0);
    figure.clip(fmt::format("{}_{}", std::array{"down", "level", "up"}[row],
                            std::array{"right", "ahead", "left"}[i % 3]),
                0, [&](double, const Figure::Setter& set) {
                  set("body", angles / 3 + Vec3(0, 0, -angles.y / 4), Vec3(0));
                  for (const char* bone : {"neck_1", "neck_2", "neck_3"})
                    set(bone, angles * 2 / 9, Vec3(0));
                  set("tail_1", angles / -4, Vec3(0));
                });
  }
  return std::move(figure).finish("flyer");
}

}  // namespace vatbake::samples
