// Each bone of the target turns in the world as its bone in the source does. With S and T the world
// turns of the two, S₀ and T₀ those at rest, and Y the turn about the vertical that makes the
// source face as the target does:
//
//   T = Y S S₀⁻¹ Y⁻¹ A T₀
//
// A bends the target's rest pose into the source's, such as an A pose into a T pose. The hips and
// the ankles follow the source's paths, scaled by the ratio of the two hips' heights. The legs then
// reach for those ankles by IK, so a foot that stands still in the source stands still here.
// A bulkier trunk or head is kept out of the floor (floor_fit.cpp).
#include "sim/pose/retarget.h"

#include "sim/core/names.h"
#include "sim/core/parallel.h"
#include "sim/pose/floor_fit.h"
#include "sim/pose/ik.h"
#include "sim/pose/transfer.h"

namespace vatbake::sim {
namespace {

constexpr double like_legs = 0.1;  // legs that differ by less than this share need no fitting
constexpr double like_axes = 20 * degree;
constexpr double planted_below = 0.05;  // of the leg's length, above a foot's height at rest
constexpr double most_hip_drop = 0.1;   // of the leg's length
constexpr double full_heel_lift = 10 * degree;  // from here on, a foot stands on its toes
constexpr double least_key_rate = 30;
const Vec3 level(1, 0, 1);

/// The legs of one skeleton, left and then right.
struct Stance {
  std::array<Limb, 2> legs;
  std::array<Vec3, 2> toes{Vec3(0), Vec3(0)};  // from the ankle, in the model's axes at rest
  Vec3 origin;                                 // on the floor, under the hip joints at rest
  Vec3 left;
  double height = 0;  // m, of the hip joints
  double sunk = 0;    // m, from the floor up to the soles at rest: 0 or less

  Stance(const Rig& rig, const BodyParts& parts) {
    for (size_t i = 0; i < 2; ++i) {
      const std::string side = i == 0 ? "left_" : "right_";
      legs[i] = limb_through(parts.at(side + "upper_leg"), parts.at(side + "lower_leg"),
                             parts.at(side + "foot"), rig);
      const Transform& foot = rig.rest_world[legs[i].end];
      toes[i] = parts.contains(side + "toes")
                    ? rig.rest_world[parts.at(side + "toes")].move - foot.move
                    : rotate(foot.turn, tip_of(rig, legs[i].end));
    }
    const Vec3 middle = middle_in(rig.rest_world);
    const double ankle = rig.rest_world[legs[0].end].move.y;
    // Some skeletons rest with their hips at the origin, and stand on the floor only in their
    // clips.
    const bool stands = ankle >= rig.floor;
    height = stands ? middle.y - rig.floor : middle.y - ankle - std::min(toes[0].y, 0.0);
    origin = {middle.x, rig.floor, middle.z};
    sunk = middle.y - height - rig.floor;
    left = (rig.rest_world[legs[0].upper].move - rig.rest_world[legs[1].upper].move) * level;
  }

  [[nodiscard]] Vec3 middle_in(const Pose& world) const {
    return (world[legs[0].upper].move + world[legs[1].upper].move) / 2;
  }
};

/// Holds a foot's offset still while the foot is planted, and lets it catch up in the air. Offsets
/// that end as they start still do so.
std::vector<Vec3> held_while_planted(const std::vector<Vec3>& offsets,
                                     const std::vector<bool>& is_planted, double tolerance) {
  const size_t count = offsets.size();
  const bool repeats = (offsets.back() - offsets[0]).length() < tolerance;
  std::vector<Vec3> held = offsets;
  Curve corrections;  // by tick
  for (size_t first = 0, end = 0; first < count; first = std::max(end, first + 1)) {
    Vec3 mean(0);
    for (end = first; end < count && is_planted[end]; ++end) mean += offsets[end];
    for (size_t i = first; i < end; ++i) {
      const bool is_seam = repeats && (first == 0 || end == count);
      const Vec3 kept = is_seam ? offsets[0] : mean / static_cast<double>(end - first);
      corrections.push_back({static_cast<double>(i), kept - offsets[i]});
    }
  }
  if (corrections.empty()) return held;
  if (!is_planted[0]) corrections.insert(corrections.begin(), {0, Vec3(0)});
  if (!is_planted.back()) corrections.push_back({static_cast<double>(count - 1), Vec3(0)});
  for (size_t i = 0; i < count; ++i) held[i] += value_at(corrections, static_cast<double>(i));
  return held;
}

class Retargeter {
 public:
  Retargeter(const Rig& from, const Rig& to, const Both<BodyParts>& parts,
             std::span<const MappedBone> given)
      : from_(from),
        to_(to),
        hips_(parts.to.at("hips")),
        pairs_(bone_pairs(from, to, parts, given)),
        source_trunk_{parts.from.at("hips"), parts.from.at("chest")},
        floor_fit_(to, parts.to),
        source_(from, parts.from),
        target_(to, parts.to),
        facing_(axis_angle({0, 1, 0}, std::atan2(source_.left.cross(target_.left).y,
                                                 source_.left.dot(target_.left)))),
        scale_(target_.height / source_.height) {
    if (!(source_.height > 0 && target_.height > 0))
      throw Error(Fault::input, "the legs do not point down at rest. Check its up axis.");
    if (from.root && to.root && *to.root != hips_ && is_within(to, hips_, *to.root))
      pairs_.insert(pairs_.begin(), BonePair{.bone = {*from.root, *to.root}});
    align_rest_poses();
  }

  [[nodiscard]] size_t bone_count() const { return pairs_.size(); }

  [[nodiscard]] Clip retargeted(const Clip& clip) const {
    const double duration = duration_of(clip);
    const double rate = key_rate(clip).value_or(0);
    const Take source = take_of(from_, clip, duration, rate >= 24 ? rate : least_key_rate);
    Take take = take_of(to_, {}, 0, 1);
    std::tie(take.duration, take.ticks) = std::tie(source.duration, source.ticks);
    std::vector<Pose> worlds;
    for (size_t tick = 0; tick < take.ticks; ++tick) {
      worlds.push_back(world_pose(from_, source.pose(tick)));
      copy_pose(worlds.back(), take, tick);
    }
    plant_feet(worlds, take);
    std::vector<double> times;
    for (size_t tick = 0; tick < take.ticks; ++tick) times.push_back(take.time_of(tick));
    take.name = clip.name;
    return keyed_anew({}, take, times);
  }

 private:
  /// Works out A T₀ for each pair.
  void align_rest_poses() {
    std::vector<Quat> bends(to_.names.size());
    auto pair = pairs_.begin();
    for (size_t bone = 0; pair != pairs_.end(); ++bone) {
      if (to_.parents[bone]) bends[bone] = bends[*to_.parents[bone]];
      if (pair->bone.to != bone) continue;
      if (pair->keeps_rest) bends[bone] = {};
      if (pair->next) {
        const Vec3 own = to_.rest_world[pair->next->to].move - to_.rest_world[bone].move;
        const Vec3 wanted =
            from_.rest_world[pair->next->from].move - from_.rest_world[pair->bone.from].move;
        bends[bone] = turn_onto(rotate(bends[bone], own), rotate(facing_, wanted)) * bends[bone];
      }
      aligned_.push_back(bends[bone] * to_.rest_world[bone].turn);
      ++pair;
    }
  }

  /// How a bone of the source has turned from rest, in the target's world.
  [[nodiscard]] Quat change_of(size_t bone, const Pose& world) const {
    return facing_ * world[bone].turn * ~from_.rest_world[bone].turn * ~facing_;
  }

  [[nodiscard]] Vec3 scaled(const Vec3& vector) const { return rotate(facing_, vector) * scale_; }
  [[nodiscard]] Vec3 placed(const Vec3& point) const {
    return target_.origin + scaled(point - source_.origin);
  }

  void copy_pose(const Pose& world, Take& take, size_t tick) const {
    for (size_t i = 0; i < pairs_.size(); ++i) {
      const auto [from, to] = pairs_[i].bone;
      const Quat turn = change_of(from, world) * aligned_[i];
      Transform local = take.local(to, tick);
      local.turn = relative(take.world(to_.parents[to], tick), {.turn = turn}).turn;
      take.set_local(to, tick, local);
      if (to != hips_ && to == to_.root)
        take.shift(to, tick, scaled(world[from].move - from_.rest_world[from].move));
    }
    const Vec3 middle = (take.world(target_.legs[0].upper, tick).move +
                         take.world(target_.legs[1].upper, tick).move) /
                        2;
    take.shift(hips_, tick, placed(source_.middle_in(world)) - middle);
  }

  /// How far the lower of the source's heel and toes is above its height at rest, in leg lengths.
  [[nodiscard]] double lift_of(size_t side, const Pose& world) const {
    const size_t foot = source_.legs[side].end;
    const Vec3& toes = source_.toes[side];
    const double toes_rise =
        rotate(world[foot].turn * ~from_.rest_world[foot].turn, toes).y - toes.y;
    return (world[foot].move.y - from_.rest_world[foot].move.y + source_.sunk +
            std::min(toes_rise, 0.0)) /
           source_.legs[side].length;
  }

  /// Where one ankle is to be at each tick.
  [[nodiscard]] std::vector<Vec3> ankle_path(size_t side, std::span<const Pose> worlds,
                                             const Take& take) const {
    const Limb& from = source_.legs[side];
    const Limb& to = target_.legs[side];
    std::vector<Vec3> offsets;  // for hips that are wider or narrower than the source's
    std::vector<bool> is_planted;
    for (size_t tick = 0; tick < take.ticks; ++tick) {
      offsets.push_back((take.world(to.upper, tick).move - placed(worlds[tick][from.upper].move)) *
                        level);
      is_planted.push_back(lift_of(side, worlds[tick]) < planted_below);
    }
    std::vector<Vec3> path = held_while_planted(offsets, is_planted, 1e-3 * to.length);
    const double rise = to_.rest_world[to.end].move.y - target_.sunk -
                        placed(from_.rest_world[from.end].move - Vec3(0, source_.sunk, 0)).y;
    // A foot of another length must pivot on its own toes when the heel comes up.
    const Vec3 toes = scaled(source_.toes[side]);
    const Vec3 excess = toes - target_.toes[side];
    for (size_t tick = 0; tick < take.ticks; ++tick) {
      const Quat turn = change_of(from.end, worlds[tick]);
      const Quat heading = axis_angle({0, 1, 0}, twist_about(turn, {0, 1, 0}));
      const double heel_lift = (toes.y - rotate(turn, toes).y) / toes.length();
      path[tick] +=
          placed(worlds[tick][from.end].move) + Vec3(0, rise, 0) +
          (rotate(turn, excess) - rotate(heading, excess)) * eased(heel_lift, full_heel_lift);
    }
    return path;
  }

  /// A clip whose trunk goes below the floor, such as a swim, does not take place on it.
  [[nodiscard]] bool is_on_floor(std::span<const Pose> worlds) const {
    return std::ranges::all_of(worlds, [&](const Pose& world) {
      return std::min(world[source_trunk_[0]].move.y, world[source_trunk_[1]].move.y) > from_.floor;
    });
  }

  void plant_feet(std::span<const Pose> worlds, Take& take) const {
    const Parameters none;
    const Scope scope{to_, take, none, 0, false, std::vector(take.ticks, 1.0)};
    const std::array paths{ankle_path(0, worlds, take), ankle_path(1, worlds, take)};
    const bool meets_floor = is_on_floor(worlds);
    for (size_t tick = 0; tick < take.ticks; ++tick) {
      double drop = 0;
      std::array<double, 2> airborne{};  // from 0 to 1
      for (size_t side = 0; side < 2; ++side) {
        const Limb& leg = target_.legs[side];
        const double wanted =
            -headroom_of(take.world(leg.upper, tick).move, paths[side][tick], leg.length);
        airborne[side] = eased(lift_of(side, worlds[tick]) - planted_below, planted_below);
        drop = std::max(drop, (1 - airborne[side]) * std::min(wanted, most_hip_drop * leg.length));
      }
      take.shift(hips_, tick, {0, -drop, 0});
      const double rise = meets_floor ? floor_fit_.lift_out(take, tick) : 0;
      for (size_t side = 0; side < 2; ++side) {
        const Limb& leg = target_.legs[side];
        attach_end(leg, seen_from(to_, leg.lower, leg.end), take, tick);
        reach(leg, paths[side][tick] + Vec3(0, rise * airborne[side], 0), std::nullopt, 0,
              take.world(leg.end, tick).turn, scope, tick);
      }
    }
  }

  const Rig& from_;
  const Rig& to_;
  size_t hips_;
  std::vector<BonePair> pairs_;
  std::array<size_t, 2> source_trunk_;
  FloorFit floor_fit_;
  Stance source_;
  Stance target_;
  Quat facing_;  // Y
  double scale_;
  std::vector<Quat> aligned_;  // A T₀, by pair
};

/// Exporters lay a bone's axes along it in different ways, and keys only suit the same way.
bool have_like_axes(const Rig& from, const Rig& to, const Both<BodyParts>& parts) {
  const auto agree = [](const Vec3& a, const Vec3& b) {
    return a.dot(b) > std::cos(like_axes) * a.length() * b.length();
  };
  const auto along = [](const Rig& rig, const BodyParts& own, const std::string& limb) {
    return seen_from(rig, own.at("left_upper_" + limb), own.at("left_lower_" + limb));
  };
  const auto across = [](const Rig& rig, const BodyParts& own) {
    return seen_from(rig, own.at("left_upper_leg"), own.at("right_upper_leg"));
  };
  return agree(along(from, parts.from, "arm"), along(to, parts.to, "arm")) &&
         agree(along(from, parts.from, "leg"), along(to, parts.to, "leg")) &&
         agree(across(from, parts.from), across(to, parts.to));
}

/// Whether keys that were copied by name would suit the target.
bool are_alike(const Rig& from, const Rig& to, const Both<BodyParts>& parts) {
  for (const auto& [part, bone] : parts.to) {
    const bool is_limb = matches("*_upper_*", part) || matches("*_lower_*", part);
    if (is_limb && bare_name(to.names[bone]) != bare_name(from.names[parts.from.at(part)]))
      return false;
  }
  return have_like_axes(from, to, parts) &&
         std::abs(Stance(to, parts.to).legs[0].length / Stance(from, parts.from).legs[0].length -
                  1) < like_legs;
}

/// Empty if both are humanoids.
std::string lack_of(const Rig& from, const Rig& to, const Both<BodyParts>& parts) {
  const std::vector<std::string> in_clips = missing_parts(from, parts.from);
  const std::vector<std::string> in_model = missing_parts(to, parts.to);
  if (in_clips.empty() && in_model.empty()) return {};
  return fmt::format("no bone of {} was recognised as {}. Name those in [[bone_map]].",
                     in_clips.empty() ? "the model" : "this file",
                     some_of(in_clips.empty() ? in_model : in_clips));
}

}  // namespace

std::vector<Clip> clips_for(const Model& from, const Model& to, const RetargetSettings& settings,
                            Notes& notes) {
  if (settings.is_on == false || from.clips.empty() || to.nodes.empty())
    return transferred(from, to, notes);
  const Rig source = rig_of(from);
  const Rig target = rig_of(to);
  const Both<BodyParts> parts = mapped_parts(source, target, settings.bones);
  const bool is_asked = settings.is_on.value_or(!settings.bones.empty());
  if (const std::string lack = lack_of(source, target, parts); !lack.empty()) {
    if (is_asked) throw Error(Fault::usage, "cannot be retargeted, as {}", lack);
    return transferred(from, to, notes);
  }
  if (!is_asked && are_alike(source, target, parts)) return transferred(from, to, notes);
  const Retargeter retargeter(source, target, parts, settings.bones);
  std::vector<Clip> clips;
  for (const Clip& clip : from.clips) {
    stop_if_cancelled();
    clips.push_back(retargeter.retargeted(clip));
  }
  notes.info("retargeted",
             fmt::format("Retargeted {} onto {} of the model, as the two skeletons differ.",
                         counted(clips.size(), "clip"), counted(retargeter.bone_count(), "bone")),
             clips.size());
  return clips;
}

}  // namespace vatbake::sim
