#include "samples/humanoid.h"
#include "samples/samples.h"
#include "samples/shapes.h"

namespace vatbake::samples {
namespace {

/// An arc behind the neck, which widens over the shoulders and falls to the calves.
Vec3 cape_place(const Vec2& uv) {
  const double angle = (uv.x - 0.5) * 125 * degree;
  const double shoulder = 1 - std::exp(-9 * uv.y);
  const Vec2 radii = Vec2(0.15, 0.115) + Vec2(0.1, 0.07) * shoulder + Vec2(0.2, 0.16) * uv.y;
  return {-radii.x * std::sin(angle), 1.52 - 1.1 * uv.y + 0.04 * shoulder,
          -0.02 * shoulder - radii.y * std::cos(angle)};
}

/// Crouches, jumps half a metre, and lands.
void leap(double share, const Figure::Setter& set) {
  const double flight = std::clamp((share - 0.22) / 0.32, 0.0, 1.0);
  const double bend = ease(share, 0, 0.14) - ease(share, 0.15, 0.24) + ease(share, 0.52, 0.61) -
                      ease(share, 0.62, 0.85);
  crouch(set, 8 + 35 * bend);
  set("root", Vec3(0), {0, 2 * flight * (1 - flight), 0});
  set("chest", {22 * bend, 0, 0}, Vec3(0));
  for (const Side& side : sides) {
    set("arm" + side.suffix, side.turn(-20 * bend, 0, 14 + 160 * flight * (1 - flight)), Vec3(0));
    set("forearm" + side.suffix, {-40, 0, 0}, Vec3(0));
  }
}

}  // namespace

Model cape() {
  Figure figure = humanoid();
  figure.clip("leap", 2, leap);
  Model model = std::move(figure).finish("body");
  dress(model, "cape", "chest",
        grid(19, 25, cape_place, [](const Vec2& uv) { return uv.y > 0.92 ? 1 : 0; }),
        {0.45, 0.03, 0.04});
  return model;
}

}  // namespace vatbake::samples
