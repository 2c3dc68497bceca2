#include "sim/pose/source.h"

#include "sim/scene/error.h"

namespace vatbake::sim {

Playback::Playback(const Source& source, const Rig& rig) : source_(source), pose_(rig.rest) {
  if (source.clip.empty()) return;
  const Clip& clip = find_clip(rig, source.clip);
  span_ = source.hold ? Vec2(*source.hold) : source.range.value_or(Vec2(0, duration_of(clip)));
  if (span_.x > span_.y || span_.y > duration_of(clip) + 0.02) {
    throw Error(Fault::usage, "\"{}\" lasts {:.3g} s, so it has no stretch from {:g} to {:g} s.",
                clip.name, duration_of(clip), span_.x, span_.y);
  }
  duration_ = source.rate == 0 ? 0 : (span_.y - span_.x) / std::abs(source.rate);
  if (source.rate < 0) std::swap(span_.x, span_.y);
  sample(clip, span_.x, pose_);
  for (const Track& track : clip.tracks) {
    if (duration_ == 0 || track.property == Property::morph || is_constant(track)) continue;
    moving_.push_back(&track);
    if (!source.loops || track.property != Property::move || !is_within(rig, rig.hips, track.node))
      continue;
    Transform end;
    sample(track, span_.y, end);
    travel_.emplace_back(track.node, end.move - pose_[track.node].move);
  }
}

const Pose& Playback::at(double cycles) {
  const double share = source_.loops ? cycles - std::floor(cycles) : std::clamp(cycles, 0.0, 1.0);
  const double time = mix(span_.x, span_.y, share);
  for (const Track* track : moving_) sample(*track, time, pose_[track->node]);
  for (const auto& [bone, way] : travel_) pose_[bone].move -= way * share;
  return pose_;
}

}  // namespace vatbake::sim
