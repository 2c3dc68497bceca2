#include "samples/humanoid.h"
#include "samples/samples.h"

namespace vatbake::samples {
namespace {

using Setter = Figure::Setter;

void arms(const Setter& set, double forward, double out, double lift_left = 0) {
  for (const Side& side : sides) {
    set("arm" + side.suffix, side.turn(-forward, 0, out + side.sign * lift_left), Vec3(0));
    set("forearm" + side.suffix, {-25, 0, 0}, Vec3(0));
  }
}

void add_still_poses(Figure& figure) {
  for (const auto& [name, tilt] : {std::pair<std::string, Vec3>("lean_left", {0, 0, -20}),
                                   {"lean_right", {0, 0, 20}},
                                   {"lean_forward", {18, 0, 0}},
                                   {"lean_back", {-15, 0, 0}}}) {
    figure.clip(name, 0, [angles = tilt](double, const Setter& set) {
      set("hips", angles, Vec3(-angles.z, 0, angles.x) * (0.9 * degree));  // about the feet
      set("head", angles * -0.7, Vec3(0));
    });
  }
  const auto grind = [&](const std::string& name, double bend, double forward, double roll) {
    figure.clip(name, 0, [=](double, const Setter& set) {
      crouch(set, bend);
      for (const Side& side : sides) set("thigh" + side.suffix, side.turn(-bend, 0, 12), Vec3(0));
      set("spine", {forward + bend / 2, 20, roll}, Vec3(0));
      set("head", {-forward, 55, -roll}, Vec3(0));
      arms(set, 15, 55, 2 * roll);
    });
  };
  grind("grind", 22, 0, 0);
  grind("grind_fast", 22, 22, 0);
  grind("grind_low", 50, 0, 0);
  grind("grind_left", 22, 0, -16);
  grind("grind_right", 22, 0, 16);
}

void flail(double share, const Setter& set) {
  for (const Side& side : sides) {
    const double swing = std::sin(2 * pi * share + side.sign);
    set("arm" + side.suffix, side.turn(-60 - 50 * swing, 0, 50 + 25 * std::cos(2 * pi * share)),
        Vec3(0));
    set("forearm" + side.suffix, {-50 + 35 * swing, 0, 0}, Vec3(0));
    set("thigh" + side.suffix, {-15 - 10 * swing, 0, 0}, Vec3(0));
    set("shin" + side.suffix, {30, 0, 0}, Vec3(0));
  }
}

/// From lying flat, through a squat, to standing.
void get_up(double share, const Setter& set, bool on_face) {
  const double gathered = ease(share, 0.05, 0.55);
  const double risen = ease(share, 0.5, 1);
  const double bend = 70 * (gathered - risen);
  const double pitch = (on_face ? 90 : -90) * (1 - gathered);
  const double fold = (on_face ? 45 : -10) * std::sin(pi * gathered);
  const double knee = 0.43 * std::cos((pitch - bend - fold) * degree);  // m below the hips
  const double ankle = knee + 0.43 * std::cos((pitch + bend - fold) * degree);
  const double height = 0.12 + std::max({0.02, knee, ankle});
  set("hips", {pitch, 0, 0}, {0, height - 0.98, 0});
  set("spine", {bend * 0.6, 0, 0}, Vec3(0));
  for (const Side& side : sides) {
    set("thigh" + side.suffix, {-bend - fold, 0, 0}, Vec3(0));
    set("shin" + side.suffix, {2 * bend, 0, 0}, Vec3(0));
    set("foot" + side.suffix, {(on_face ? 60 * (1 - gathered) : 0) - bend, 0, 0}, Vec3(0));
  }
  arms(set, (on_face ? 70 : -45) * std::sin(pi * gathered), 18);
}

}  // namespace

Model acrobat() {
  Figure figure = humanoid();
  add_still_poses(figure);
  figure.clip("flail", 0.6, flail);
  figure.clip("get_up_front", 1.8,
              [](double share, const Setter& set) { get_up(share, set, true); });
  figure.clip("get_up_back", 1.8,
              [](double share, const Setter& set) { get_up(share, set, false); });
  return std::move(figure).finish("acrobat");
}

}  // namespace vatbake::samples
