// The node that drives bones from one channel of another.
#pragma once

#include "sim/pose/node.h"

namespace vatbake::sim {

/// In a bone's own axes, and from rest. Jobs give these in metres, degrees and factors.
enum class BoneChannel {
  move_x,
  move_y,
  move_z,
  rotate_x,
  rotate_y,
  rotate_z,
  scale_x,
  scale_y,
  scale_z
};

struct DrivenBone {
  static constexpr NodeTraits traits{"driven"};

  std::string source;
  BoneChannel source_channel = BoneChannel::rotate_x;
  std::vector<std::string> bones;
  std::optional<BoneChannel> channel;  // by default the source's
  Curve curve;                         // from the source's value; two keys make a range map
  double factor = 1;
  bool replaces = false;  // sets the channel, instead of adding to its incoming value
};

[[nodiscard]] Settings settings_of(DrivenBone& node);
void apply(const DrivenBone& node, const Scope& scope);

}  // namespace vatbake::sim
