#include "sim/pose/playback.h"

#include "sim/core/error.h"
#include "sim/settings/signal_codecs.h"

namespace vatbake::sim {

Playback::Playback(const ClipUse& source, const Rig& rig) : source_(source), pose_(rig.rest) {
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

Settings settings_of(ClipUse& source) {
  using namespace codec;
  return {
      {"clip", source.clip, text(),
       "The name of the clip to play. With no name, the rest pose is used."},
      {"rate", source.rate, number(-100, 100),
       "The clip's playback speed. 2 is twice as fast, and a negative rate plays it backward."},
      {"range", source.range, or_auto(vec2(0, an_hour, seconds)),
       "The start and the end of the section of the clip to play. By default the whole clip."},
      {"loop", source.loops, boolean(),
       "Repeats the clip, and carries its root motion on from cycle to cycle. If false, the clip "
       "plays once and holds its last pose."},
      {"hold", source.hold, or_none(number(0, an_hour, seconds)),
       "Uses only the clip's pose at this time, as a still pose."},
  };
}

Codec<ClipUse> clip_use() {
  using namespace codec;
  Codec<ClipUse> codec = table_of<ClipUse>();
  codec.allowed = "a clip's name, or " + codec.allowed;
  codec.read = [read = codec.read](const Value& value) {
    return value.type == Value::Type::text ? ClipUse{value.text} : read(value);
  };
  return codec;
}

}  // namespace vatbake::sim
