#include "samples/humanoid.h"
#include "samples/samples.h"
#include "samples/shapes.h"

namespace vatbake::samples {
namespace {

constexpr double hip_height = 0.5;      // m
constexpr double knee_forward = 0.08;   // m
constexpr double ankle_height = 0.04;   // m
constexpr double hound_stride = 0.45;   // m, in a cycle
constexpr double planted_share = 0.65;  // of a cycle
constexpr uint32_t coat = 0;
constexpr uint32_t dark = 1;

struct HoundLeg {
  std::string name;
  Vec3 hip;
  double knee = 0;   // m forward
  double phase = 0;  // cycles
};

std::array<HoundLeg, 4> hound_legs() {
  return {{{"front.L", {0.09, hip_height, 0.25}, -knee_forward, 0.25},
           {"front.R", {-0.09, hip_height, 0.25}, -knee_forward, 0.75},
           {"back.L", {0.09, hip_height, -0.25}, knee_forward, 0.5},
           {"back.R", {-0.09, hip_height, -0.25}, knee_forward, 0}}};
}

void add_leg(Figure& figure, const HoundLeg& leg) {
  const Vec3 ankle(leg.hip.x, ankle_height, leg.hip.z);
  const Vec3 knee = (leg.hip + ankle) / 2 + Vec3(0, 0, leg.knee);
  figure.bone("upper_" + leg.name, leg.hip.z > 0 ? "chest" : "hips", leg.hip);
  figure.bone("lower_" + leg.name, "upper_" + leg.name, knee);
  figure.bone("end_" + leg.name, "lower_" + leg.name, ankle);
  figure.limb("upper_" + leg.name, leg.hip, knee, {0.06, 0.035}, coat);
  figure.limb("lower_" + leg.name, knee, ankle, {0.033, 0.025}, coat);
  figure.bone("paw_" + leg.name, "root", ankle);
  figure.attach("paw_" + leg.name,
                box(ankle - Vec3(0.03, ankle_height, 0.03), ankle + Vec3(0.03, 0.005, 0.07), dark));
}

/// Moves a paw from its rest, and bends its leg to meet it, as an IK rig would.
void place_paw(const Figure::Setter& set, const HoundLeg& leg, const Vec3& move, double crouched) {
  const double half = (hip_height - ankle_height) / 2;
  const double down = 2 * half - crouched - move.y;
  const double bend =
      std::copysign(std::acos(std::hypot(down, move.z) / 2 / std::hypot(half, leg.knee)),
                    leg.knee) -
      std::atan2(leg.knee, half);
  set("paw_" + leg.name, Vec3(0), move);
  set("upper_" + leg.name, {-(std::atan2(move.z, down) + bend) / degree, 0, 0}, Vec3(0));
  set("lower_" + leg.name, {2 * bend / degree, 0, 0}, Vec3(0));
}

void hound_walk(double share, const Figure::Setter& set) {
  const double crouched = 0.025 + 0.012 * std::sin(4 * pi * share);
  set("root", Vec3(0), {0, 0, hound_stride * share});
  set("hips", Vec3(0), {0, -crouched, 0});
  set("head", {5 * std::cos(4 * pi * share), 10 * std::sin(2 * pi * share), 0}, Vec3(0));
  set("tail_1", {0, 25 * std::sin(2 * pi * share), 0}, Vec3(0));
  for (const HoundLeg& leg : hound_legs()) {
    const double phase = std::fmod(share + leg.phase, 1);
    const double swung = ease(phase, planted_share, 1);
    place_paw(set, leg,
              {0, 0.06 * std::sin(pi * swung), hound_stride * (planted_share / 2 - phase + swung)},
              crouched);
  }
}

/// The tail is not animated, so it goes through the ground unless it is simulated.
void hound_crouch(double share, const Figure::Setter& set) {
  const double crouched = 0.27 * (ease(share, 0.1, 0.35) - ease(share, 0.65, 0.9));
  set("hips", Vec3(0), {0, -crouched, 0});
  for (const HoundLeg& leg : hound_legs()) place_paw(set, leg, Vec3(0), crouched);
}

}  // namespace

Model hound() {
  Figure figure({{"coat", {0.55, 0.3, 0.1, 1}}, {"dark", {0.12, 0.07, 0.04, 1}}});
  figure.bone("root", "", Vec3(0));
  figure.bone("hips", "root", {0, 0.54, -0.25});
  figure.bone("chest", "hips", {0, 0.54, 0.05});
  figure.bone("neck", "chest", {0, 0.58, 0.3});
  figure.bone("head", "neck", {0, 0.74, 0.42});
  figure.limb("hips", {0, 0.54, -0.32}, {0, 0.54, 0.05}, {0.1, 0.11}, coat);
  figure.limb("chest", {0, 0.54, 0}, {0, 0.53, 0.33}, {0.11, 0.13}, coat);
  figure.limb("neck", {0, 0.58, 0.3}, {0, 0.74, 0.42}, {0.08, 0.06}, coat);
  figure.limb("head", {0, 0.76, 0.38}, {0, 0.76, 0.52}, {0.075, 0.07}, coat);
  figure.limb("head", {0, 0.74, 0.5}, {0, 0.72, 0.64}, {0.045, 0.03}, dark);
  figure.chain(
      "tail", "", "hips",
      {{0, 0.58, -0.33}, {0, 0.53, -0.45}, {0, 0.42, -0.53}, {0, 0.3, -0.58}, {0, 0.19, -0.66}},
      {0.03, 0.015}, dark);
  for (const Side& side : sides) {
    figure.chain("ear", side.suffix, "head",
                 {side(0.07, 0.81, 0.43), side(0.11, 0.75, 0.43), side(0.115, 0.67, 0.43)},
                 {0.02, 0.025}, dark);
  }
  for (const HoundLeg& leg : hound_legs()) add_leg(figure, leg);
  figure.clip("walk", 0.8, hound_walk);
  figure.clip("crouch", 2, hound_crouch);
  return std::move(figure).finish("hound");
}

}  // namespace vatbake::samples
