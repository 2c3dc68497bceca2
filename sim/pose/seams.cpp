#include "sim/pose/seams.h"

namespace vatbake::sim {
namespace {

constexpr double visible_angle = 1 * degree;
constexpr double visible_distance = 0.005;  // of the model's height
constexpr double most_drift = 0.05;         // of that height; a longer way is travel

Vec3 way_gone(const Take& take, size_t bone) {
  return take.world(bone, take.ticks - 1).move - take.world(bone, 0).move;
}

Vec3 travel_of(const Take& take) {
  for (const size_t bone : {take.rig->root.value_or(take.rig->hips), take.rig->hips}) {
    const Vec3 way = way_gone(take, bone);
    const Vec3 along = way * Vec3(1, 0, 1);
    const double drift = most_drift * take.rig->height;
    // A climb is travel too, but hips that end a little higher have only drifted.
    if (along.length() > drift)
      return bone == take.rig->root || std::abs(way.y) > drift ? way : along;
  }
  return Vec3(0);
}

/// In the world, for a bone that may carry the travel or stay behind.
Vec3 gap_beside_travel(const Take& take, size_t bone, const Vec3& travel) {
  const Vec3 way = way_gone(take, bone);
  return (way - travel).length2() < way.length2() ? way - travel : way;
}

bool may_travel(const Rig& rig, size_t bone) {
  return bone == rig.hips || !is_within(rig, bone, rig.hips);
}

}  // namespace

std::optional<LoopSeam> visible_seam(const Take& take) {
  const Rig& rig = *take.rig;
  const Vec3 travel = travel_of(take);
  std::optional<LoopSeam> worst;
  double widest = 1;
  for (size_t bone = 0; bone < rig.names.size(); ++bone) {
    if (!is_within(rig, bone, rig.hips) && !is_within(rig, rig.hips, bone) &&
        rig.skin[bone].isEmpty())
      continue;
    const Transform& first = take.local(bone, 0);
    const Transform& last = take.local(bone, take.ticks - 1);
    const Vec3 gap = may_travel(rig, bone)
                         ? gap_beside_travel(take, bone, travel)
                         : (last.move - first.move) * take.world(rig.parents[bone], 0).scale;
    const LoopSeam seam{bone, angle_between(first.turn, last.turn), gap.length()};
    const double width =
        std::max(seam.angle / visible_angle, seam.distance / (visible_distance * rig.height));
    if (width <= widest) continue;
    widest = width;
    worst = seam;
  }
  return worst;
}

void close_seams(Take& take) {
  const Rig& rig = *take.rig;
  const Vec3 travel = travel_of(take);
  const auto share = [&](size_t tick) { return eased(take.time_of(tick), take.duration); };
  for (size_t bone = 0; bone < rig.names.size(); ++bone) {
    if (take.locals[bone].size() == 1) continue;
    const Transform first = take.locals[bone][0];
    const Transform last = take.locals[bone].back();
    const bool travels = may_travel(rig, bone);
    const Vec3 gap = travels ? gap_beside_travel(take, bone, travel) : Vec3(0);
    for (size_t tick = 1; tick < take.ticks; ++tick) {
      Transform& local = take.locals[bone][tick];
      local.turn = local.turn * slerp({}, ~last.turn * first.turn, share(tick));
      local.scale += (first.scale - last.scale) * share(tick);
      if (!travels) local.move += (first.move - last.move) * share(tick);
      take.shift(bone, tick, -gap * share(tick));
    }
  }
}

}  // namespace vatbake::sim
