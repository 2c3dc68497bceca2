#include "sim/pose/take.h"

#include "sim/core/assert.h"

namespace vatbake::sim {
namespace {

constexpr double unchanged = 1e-9;  // rad, or a share

bool differs(Property property, const Transform& a, const Transform& b) {
  if (property == Property::turn) return (~a.turn * b.turn).v.length2() > unchanged * unchanged;
  const Vec3& own = property == Property::move ? a.move : a.scale;
  return (own - (property == Property::move ? b.move : b.scale)).length() >
         1e3 * unchanged * own.length() + unchanged;
}

}  // namespace

Transform Take::local_at(size_t bone, double time) const {
  if (locals[bone].size() == 1) return locals[bone][0];
  const double at = std::clamp(time / step(), 0.0, static_cast<double>(ticks - 1));
  const size_t tick = std::min(static_cast<size_t>(at), ticks - 2);
  return mix(locals[bone][tick], locals[bone][tick + 1], at - static_cast<double>(tick));
}

Transform Take::world(std::optional<size_t> bone, size_t tick) const {
  return bone ? within(world(rig->parents[*bone], tick), local(*bone, tick)) : Transform();
}

Pose Take::pose(size_t tick) const {
  Pose pose(locals.size());
  for (size_t bone = 0; bone < pose.size(); ++bone) pose[bone] = local(bone, tick);
  return pose;
}

void Take::set_local(size_t bone, size_t tick, const Transform& to, double alpha) {
  if (alpha == 0 || to == local(bone, tick)) return;
  locals[bone].resize(ticks, Transform(locals[bone][0]));
  locals[bone][tick] = alpha == 1 ? to : mix(locals[bone][tick], to, alpha);
}

void Take::set_world(size_t bone, size_t tick, const Transform& to, double alpha) {
  set_local(bone, tick, relative(world(rig->parents[bone], tick), to), alpha);
}

void Take::shift(size_t bone, size_t tick, const Vec3& by) {
  if (by == Vec3(0)) return;
  const Transform parent = world(rig->parents[bone], tick);
  Transform moved = local(bone, tick);
  moved.move += relative(parent, {parent.move + by}).move;
  set_local(bone, tick, moved);
}

void Take::set_pose(size_t tick, const Pose& to, double alpha) {
  for (size_t bone = 0; bone < to.size(); ++bone) set_local(bone, tick, to[bone], alpha);
}

Take take_of(const Rig& rig, const Clip& clip, double duration, double rate, bool repeats) {
  VATBAKE_ASSERT(duration >= 0 && rate > 0);
  Take take{&rig, clip.name, duration, static_cast<size_t>(std::ceil(duration * rate - 0.01)) + 1};
  for (const Transform& rest : rig.rest) take.locals.push_back({rest});
  const double length = duration_of(clip);
  for (const Track& track : clip.tracks) {
    std::vector<Transform>& locals = take.locals[track.node];
    const bool is_still = is_constant(track);
    if (!is_still) locals.resize(take.ticks, Transform(locals[0]));
    for (size_t tick = 0; tick < locals.size(); ++tick) {
      const double time = take.time_of(tick);
      sample(track, repeats && time > length && length > 0 ? std::fmod(time, length) : time,
             locals[tick]);
    }
  }
  return take;
}

size_t travelling_bone(const Take& take) {
  const Rig& rig = *take.rig;
  return rig.root && take.locals[*rig.root].size() > 1 ? *rig.root : rig.hips;
}

Pose world_pose(const Rig& rig, Pose pose) {
  for (size_t bone = 0; bone < pose.size(); ++bone) {
    if (rig.parents[bone]) pose[bone] = within(pose[*rig.parents[bone]], pose[bone]);
  }
  return pose;
}

Clip with_changes(Clip source, const Take& before, const Take& after,
                  std::span<const double> times) {
  VATBAKE_ASSERT(before.locals.size() == after.locals.size() && !times.empty());
  for (size_t bone = 0; bone < after.locals.size(); ++bone) {
    for (const Property property : {Property::move, Property::turn, Property::scale}) {
      size_t tick = 0;
      while (tick < after.locals[bone].size() &&
             !differs(property, before.local(bone, tick), after.local(bone, tick)))
        ++tick;
      if (tick == after.locals[bone].size()) continue;
      std::erase_if(source.tracks, [&](const Track& track) {
        return track.node == bone && track.property == property;
      });
      Track& track = source.tracks.emplace_back(Track{bone, property});
      for (const double time : times) add_key(track, time, after.local_at(bone, time));
    }
  }
  return source;
}

Clip keyed_anew(const Clip& base, const Take& take, std::span<const double> times) {
  VATBAKE_ASSERT(take.rig != nullptr);
  Clip clip = with_changes({take.name}, take_of(*take.rig, {}, 0, 1), take, times);
  for (const Track& track : base.tracks) {
    if (track.property != Property::morph) continue;
    Track& copy = clip.tracks.emplace_back(Track{track.node, Property::morph});
    for (const double time : times) {
      const std::vector<double> weights =
          morph_weights(track, std::fmod(time, std::max(duration_of(base), 1e-9)));
      copy.times.push_back(static_cast<float>(time));
      copy.values.insert(copy.values.end(), weights.begin(), weights.end());
    }
  }
  if (!clip.tracks.empty()) return clip;
  // A clip with no track would have no duration.
  Track& track = clip.tracks.emplace_back(Track{take.rig->hips, Property::turn});
  for (const double time : times) add_key(track, time, take.rig->rest[track.node]);
  return clip;
}

}  // namespace vatbake::sim
