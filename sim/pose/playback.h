// A clip or a single pose, as a layer plays it.
#pragma once

#include "sim/pose/rig.h"
#include "sim/settings/setting.h"

namespace vatbake::sim {

struct ClipUse {
  std::string clip;           // empty for the rest pose
  double rate = 1;            // negative plays it backward
  std::optional<Vec2> range;  // s of the clip
  bool loops = true;
  std::optional<double> hold;  // s; the one pose at this time
};

class Playback {
 public:
  Playback(const ClipUse& source, const Rig& rig);

  /// In seconds, at its rate. 0 for a single pose.
  [[nodiscard]] double duration() const { return duration_; }
  [[nodiscard]] bool loops() const { return source_.loops; }

  /// The pose after that many cycles, without a loop's root motion, which is `travel` a cycle.
  [[nodiscard]] const Pose& at(double cycles);
  [[nodiscard]] const std::vector<std::pair<size_t, Vec3>>& travel() const { return travel_; }

 private:
  ClipUse source_;
  Vec2 span_{0};  // s, from where it starts to where it ends
  double duration_ = 0;
  std::vector<const Track*> moving_;
  std::vector<std::pair<size_t, Vec3>> travel_;  // by bone, in its parent's space
  Pose pose_;
};

[[nodiscard]] Settings settings_of(ClipUse& source);

/// A table of those settings, or just a clip's name.
[[nodiscard]] Codec<ClipUse> clip_use();

}  // namespace vatbake::sim
