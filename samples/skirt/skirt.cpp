#include "samples/humanoid.h"
#include "samples/samples.h"
#include "samples/shapes.h"

namespace vatbake::samples {
namespace {

/// A wide cone from the waist, split at the back as a UV seam would split it.
Vec3 skirt_place(const Vec2& uv) {
  const double angle = (uv.x - 0.5) * 2 * pi;
  const Vec2 radii = Vec2(0.16, 0.122) + Vec2(0.36, 0.4) * uv.y;
  return {radii.x * std::sin(angle), 1.07 - 0.5 * uv.y, radii.y * std::cos(angle)};
}

/// Turns round twice, and stops.
void twirl(double share, const Figure::Setter& set) {
  const double out = ease(share, 0, 0.2) - ease(share, 0.6, 0.9);
  crouch(set, 8, {0, 720 * ease(share, 0.03, 0.7), 0});
  for (const Side& side : sides) {
    set("arm" + side.suffix, side.turn(0, 0, 25 + 55 * out), Vec3(0));
    set("forearm" + side.suffix, {-40 + 25 * out, 0, 0}, Vec3(0));
  }
}

}  // namespace

Model skirt() {
  Figure figure = humanoid();
  figure.clip("twirl", 3, twirl);
  Model model = std::move(figure).finish("body");
  dress(model, "skirt", "hips",
        grid(57, 16, skirt_place, [](const Vec2& uv) { return uv.y > 0.87 ? 1 : 0; }),
        {0.3, 0.05, 0.25});
  return model;
}

}  // namespace vatbake::samples
