#include <fmt/core.h>

#include "samples/humanoid.h"
#include "samples/samples.h"
#include "samples/shapes.h"

namespace vatbake::samples {
namespace {

void add_armour(Figure& figure, const Side& side) {
  figure.chain("earring", side.suffix, "head", {side(0.1, 1.66, 0), side(0.1, 1.59, 0)},
               {0.005, 0.016}, gold);
  figure.bone("shoulder" + side.suffix, "arm" + side.suffix, side(0.25, 1.47, 0));
  figure.attach("arm" + side.suffix,
                limb_mesh(side(0.235, 1.5, 0), side(0.27, 1.35, 0), {0.07, 0.08}, steel),
                "shoulder" + side.suffix, 0.3);
  for (const auto& [name, z] :
       {std::pair<std::string, double>("plate_front", 1), {"plate_back", -1}}) {
    const Vec3 hinge = side(0.095, 1, 0.125 * z);
    const std::string plate = name + side.suffix;
    figure.bone(plate, "hips", hinge);
    figure.attach(
        plate, transformed(box({-0.075, -0.22, -0.008}, {0.075, 0, 0.008}, steel), compose(hinge)));
    figure.chain(z > 0 ? "strap_front" : "strap_back", side.suffix, plate,
                 {hinge - Vec3(0, 0.22, 0), hinge - Vec3(0, 0.32, 0), hinge - Vec3(0, 0.42, 0)},
                 {0.014, 0.011}, hair);
  }
}

void add_trinkets(Figure& figure) {
  figure.chain(
      "ponytail", "", "head",
      {{0, 1.76, -0.1}, {0, 1.71, -0.2}, {0, 1.6, -0.24}, {0, 1.48, -0.24}, {0, 1.36, -0.23}},
      {0.04, 0.016}, hair);
  for (int i = 1; i <= 3; ++i) {
    const Vec3 at(0.268, 0.93 + 0.035 * i, 0);
    figure.bone(fmt::format("bracelet_{}", i), "forearm.L", at);
    figure.limb(fmt::format("bracelet_{}", i), at + Vec3(0, 0.007, 0), at - Vec3(0, 0.007, 0),
                {0.053, 0.053}, gold);
  }
  const Vec3 top(-0.27, 0.86, 0.3);  // of the flail's handle
  figure.limb("hand.R", {-0.27, 0.86, -0.07}, top, {0.016, 0.02}, leather);
  figure.chain("flail", "", "hand.R",
               {top, top + Vec3(0, 0, 0.14), top + Vec3(0, 0, 0.28), top + Vec3(0, 0, 0.4)},
               {0.012, 0.012}, steel);
  figure.limb("flail_3", top + Vec3(0, 0, 0.33), top + Vec3(0, 0, 0.43), {0.06, 0.06}, steel);
}

/// Winds up, spins twice in two thirds of a second, and recovers.
void attack(double share, const Figure::Setter& set) {
  const double out = ease(share, 0.05, 0.28) - ease(share, 0.62, 0.92);
  const double spin = 760 * ease(share, 0.22, 0.64) - 40 * ease(share, 0, 0.22);
  crouch(set, 8 + 20 * out, {0, spin, 0});
  set("chest", {10 * out, -25 * out, 0}, Vec3(0));
  set("head", Vec3(0), Vec3(0));  // the other clips turn it
  for (const Side& side : sides) {
    set("arm" + side.suffix, side.turn(0, 0, 14 + (side.sign < 0 ? 68 : 40) * out), Vec3(0));
    set("forearm" + side.suffix, {-40 + 30 * out, 0, 0}, Vec3(0));
  }
  set("hand.R", {60 * out, 0, 0}, Vec3(0));
}

}  // namespace

Model warrior() {
  Figure figure = humanoid();
  for (const Side& side : sides) add_armour(figure, side);
  add_trinkets(figure);
  figure.clip("attack", 1.6, attack);
  return std::move(figure).finish("warrior");
}

}  // namespace vatbake::samples
