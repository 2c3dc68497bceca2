#include "sim/pose/root_motion.h"

#include "sim/settings/codecs.h"

namespace vatbake::sim {
namespace {

constexpr double least_travel = 0.05;             // of the model's height; less is only drift
constexpr double widest_cycle_gap = 10 * degree;  // between a cycle's first pose and its last

Transform world_at(const Rig& rig, const Clip& clip, std::optional<size_t> bone, double time) {
  if (!bone) return {};
  Transform local = rig.rest[*bone];
  for (const Track& track : clip.tracks) {
    if (track.node == *bone) sample(track, time, local);
  }
  return within(world_at(rig, clip, rig.parents[*bone], time), local);
}

Vec3 way_of(const Rig& rig, const Clip& clip, size_t bone, double time) {
  return (world_at(rig, clip, bone, time).move - world_at(rig, clip, bone, 0).move) * Vec3(1, 0, 1);
}

bool is_cycle(const Clip& clip) {
  return std::ranges::all_of(clip.tracks, [](const Track& track) {
    Transform first;
    Transform last;
    sample(track, 0, first);
    sample(track, track.times.back(), last);
    return angle_between(first.turn, last.turn) < widest_cycle_gap;
  });
}

}  // namespace

Setting root_motion_setting(std::optional<RootMotion>& choice) {
  return {"root_motion", choice,
          codec::or_auto(codec::choice<RootMotion>({"keep", "in-place", "extract"})),
          "What becomes of a clip's travel over the ground. With keep, it stays in the clip. With "
          "in-place, it is taken out. With extract, it is taken out and its path is recorded in "
          "the manifest, for the game to follow. By default it is kept, with a warning if a loop "
          "travels."};
}

RootPath::RootPath(const Rig& rig, const Clip& clip)
    : rig_(rig), duration_(duration_of(clip)), bone_(rig.hips) {
  const auto moves_root = [&](const Clip& other) {
    return way_of(rig, other, *rig.root, duration_of(other)).length() > least_travel * rig.height;
  };
  if (rig.root && (moves_root(clip) || std::ranges::any_of(rig.clips, moves_root)))
    bone_ = *rig.root;
  for (const Track& track : clip.tracks) {
    if (is_within(rig, bone_, track.node)) clip_.tracks.push_back(track);
  }
  is_steady_ = bone_ == rig.hips && is_cycle(clip);
  const Vec3 way = way_of(rig, clip_, bone_, duration_);
  if (way.length() > least_travel * rig.height) travel_ = way;
}

Vec3 RootPath::at(double time) const {
  if (travel_ == Vec3(0)) return travel_;
  return is_steady_ ? travel_ * std::min(time / duration_, 1.0) : way_of(rig_, clip_, bone_, time);
}

Clip RootPath::removed_from(Clip clip, double fps) const {
  if (travel_ == Vec3(0)) return clip;
  // If something above the hips does the travelling, that is what must stay in place.
  size_t top = bone_;
  while (rig_.parents[top] &&
         (way_of(rig_, clip_, *rig_.parents[top], duration_) - travel_).length() <
             travel_.length() / 2)
    top = *rig_.parents[top];
  std::vector bones{top};
  for (const DetachedPart& part : detached_parts(rig_)) {
    if (!is_within(rig_, part.bone, top)) bones.push_back(part.bone);
  }
  for (const size_t bone : bones) {
    Track moves{bone, Property::move};
    for (const double time : frame_times(duration_, fps)) {
      Transform world = world_at(rig_, clip, bone, time);
      world.move -= at(time);
      add_key(moves, time, relative(world_at(rig_, clip, rig_.parents[bone], time), world));
    }
    std::erase_if(clip.tracks, [&](const Track& track) {
      return track.node == bone && track.property == Property::move;
    });
    clip.tracks.push_back(std::move(moves));
  }
  return clip;
}

void warn_of_travelling_loop(const std::string& clip, const Vec3& travel, Notes& notes) {
  if (travel == Vec3(0)) return;
  notes.warn("loop_travels",
             fmt::format("{} loops but travels {:.3g} m, so it snaps back unless the game follows "
                         "its root. Set root_motion to extract or in-place, or to keep if that is "
                         "meant.",
                         clip, travel.length()));
}

}  // namespace vatbake::sim
