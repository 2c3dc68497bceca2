// The correction is u = (ℓ θx, y, ℓ θz): a rise y of the hips, and a small turn θ of all above the
// waist, weighed by a length ℓ. A point that is r from the waist and d below the floor needs
//
//   y + θz rx − θx rz ≥ d
//
// The shortest u that meets all of these is found by Hildreth's method. There is only one, so it
// changes smoothly from frame to frame.
#include "sim/pose/floor_fit.h"

#include "sim/pose/skin_capsules.h"

namespace vatbake::sim {
namespace {

// As shares of the model's height.
constexpr double bend_length = 0.12;   // ℓ; less bends the waist more, and raises the hips less
constexpr double hangs_below = 0.12;   // skin this far under its joint is a skirt or long hair
constexpr double near_floor = 0.1;     // a higher point cannot be turned into the floor
constexpr double longest_step = 0.02;  // of the correction in one round, as the turn must be small

constexpr int fit_rounds = 40;
constexpr int fit_sweeps = 100;

/// The bone of the trunk that this one is, or that it is a knob of, such as a hat or a bun. Limbs
/// and longer chains are neither, as they can bend away.
std::optional<size_t> trunk_bone_of(size_t knob, const Rig& rig, const BodyParts& parts) {
  const size_t top = parts.at(parts.contains("head") ? "head" : "chest");
  const auto is_trunk = [&](size_t each) {
    return is_within(rig, top, each) && is_within(rig, each, parts.at("hips"));
  };
  if (is_trunk(knob)) return knob;
  if (!rig.parents[knob] || !is_trunk(*rig.parents[knob])) return std::nullopt;
  for (size_t lower = knob + 1; lower < rig.names.size(); ++lower) {
    if (is_within(rig, lower, knob) && !rig.skin[lower].isEmpty()) return std::nullopt;
  }
  return rig.parents[knob];
}

}  // namespace

FloorFit::FloorFit(const Rig& rig, const BodyParts& parts)
    : rig_(rig), hips_(parts.at("hips")), waist_(parts.at("chest")) {
  const size_t leg = parts.at("left_upper_leg");
  while (rig.parents[waist_] && !is_within(rig, leg, *rig.parents[waist_]))
    waist_ = *rig.parents[waist_];
  std::vector<std::vector<Vec3>> points = skin_samples_of(rig);
  for (size_t bone = 0; bone < points.size(); ++bone) {
    const std::optional<size_t> trunk = trunk_bone_of(bone, rig, parts);
    if (!trunk) continue;
    const Transform& rest = rig.rest_world[bone];
    std::erase_if(points[bone], [&](const Vec3& point) {
      return (rest.move + rotate(rest.turn, point)).y <
             rig.rest_world[*trunk].move.y - hangs_below * rig.height;
    });
    if (!points[bone].empty()) bulks_.push_back({bone, std::move(points[bone])});
  }
}

Vec3 FloorFit::least_correction(const Take& take, size_t tick) const {
  struct Need {
    Vec3 gradient;
    double depth = 0;  // m
    double push = 0;
  };
  const Vec3 waist = take.world(waist_, tick).move;
  std::vector<Need> needs;
  for (const auto& [bone, points] : bulks_) {
    const Transform world = take.world(bone, tick);
    const Vec3 up = rotate(~world.turn, Vec3(0, 1, 0));
    const Vec3 lowest =
        world.move + rotate(world.turn, *std::ranges::min_element(
                                            points, {}, [&](const Vec3& p) { return p.dot(up); }));
    const Vec3 arm =
        is_within(rig_, bone, waist_) ? (lowest - waist) / (bend_length * rig_.height) : Vec3(0);
    if (lowest.y < rig_.floor + near_floor * rig_.height)
      needs.push_back({{-arm.z, 1, arm.x}, rig_.floor - lowest.y});
  }
  Vec3 correction(0);
  for (int sweep = 0; sweep < fit_sweeps; ++sweep) {
    for (auto& [gradient, depth, push] : needs) {
      const double more = std::max((depth - gradient.dot(correction)) / gradient.length2(), -push);
      push += more;
      correction += gradient * more;
    }
  }
  return correction;
}

double FloorFit::lift_out(Take& take, size_t tick) const {
  double rise = 0;
  for (int round = 0; round < fit_rounds; ++round) {
    Vec3 correction = least_correction(take, tick);
    if (correction.length() < 1e-4 * rig_.height) break;
    correction *= std::min(longest_step * rig_.height / correction.length(), 1.0);
    const Vec3 bend = correction * Vec3(1, 0, 1) / (bend_length * rig_.height);
    Transform waist = take.world(waist_, tick);
    waist.turn = from_turn_vector(bend) * waist.turn;
    Transform local = take.local(waist_, tick);
    local.turn = relative(take.world(rig_.parents[waist_], tick), waist).turn;
    take.set_local(waist_, tick, local);
    take.shift(hips_, tick, {0, correction.y, 0});
    rise += correction.y;
  }
  return rise;
}

}  // namespace vatbake::sim
