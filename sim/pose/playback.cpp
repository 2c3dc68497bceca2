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
      {"clip", source.clip, text(), "The clip to play. With none, the rest pose."},
      {"rate", source.rate, number(-100, 100), "Its speed. Negative plays it backward."},
      {"range", source.range, or_auto(vec2(0, an_hour, seconds)), "The stretch of it to play."},
      {"loop", source.loops, boolean(),
       "Repeat it, travelling on if it travels. Otherwise it holds its end."},
      {"hold", source.hold, or_none(number(0, an_hour, seconds)),
       "Use only its pose at this time."},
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
